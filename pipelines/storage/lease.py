"""The lock on an object store: a lease, taken and renewed by conditional writes.

No two clocks need agree. A newcomer watches the lease: if it is renewed, its holder lives, and if
it stands still for its whole term, the holder has died or has stopped changing the folder.
"""

import json
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from ceevent_pipelines.storage.store import Entry, FolderInUse

TERM_SECONDS = 30.0
_RENEWALS_PER_TERM = 10  # Cloud Storage takes one write a second to an object


class Bucket(Protocol):
    def files(self, path: str) -> Iterator[Entry]: ...

    def read(self, path: str) -> bytes: ...

    def write_if(self, path: str, data: bytes, stamp: str | None) -> str | None:
        """Writes if the object still has `stamp` (None: is absent), and returns its new one."""


class Lease:
    def __init__(self, bucket: Bucket, path: str) -> None:
        self._bucket, self._path = bucket, path
        self._holder = secrets.token_hex(8)
        self._stamp: str | None = None
        self._safe_until = 0.0
        self._writing = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[Callable[[], None]]:
        self._take()
        done = threading.Event()
        renewer = threading.Thread(target=self._keep_renewing, args=[done], daemon=True)
        renewer.start()
        try:
            yield self._confirm
        finally:
            done.set()
            renewer.join()
            with suppress(OSError):  # then it expires
                self._write(term=0)

    def _take(self) -> None:
        self._stamp = self._current_stamp()
        term = self._current()["term"] if self._stamp else 0
        if term:
            print(f"Waiting up to {term:.0f} s for the last job's lease to end.", file=sys.stderr)
        expiry = time.monotonic() + term
        while time.monotonic() < expiry and self._current_stamp() == self._stamp:
            time.sleep(term / _RENEWALS_PER_TERM / 2)
        if not self._write(TERM_SECONDS):
            raise FolderInUse(f"another job holds {self._path}; wait for it to end")

    def _keep_renewing(self, done: threading.Event) -> None:
        while not done.wait(TERM_SECONDS / _RENEWALS_PER_TERM):
            with suppress(OSError):  # `_confirm` reports an outage that lasts
                self._write(TERM_SECONDS)

    def _confirm(self) -> None:
        # The wall clock, because the monotonic one stops while a machine sleeps.
        if time.time() > self._safe_until and not self._write(TERM_SECONDS):
            raise FolderInUse(f"another job has taken {self._path} while this one stood still")

    def _write(self, term: float) -> bool:
        with self._writing:
            started = time.time()
            # S3 derives the stamp from the content, so no two writes may be alike.
            lease = {"holder": self._holder, "term": term, "renewal": secrets.token_hex(8)}
            data = json.dumps(lease).encode()
            stamp = self._bucket.write_if(self._path, data, self._stamp)
            # An earlier write of ours can have arrived although its answer did not.
            current = None if stamp else self._current_stamp()
            if current and self._current()["holder"] == self._holder:
                stamp = self._bucket.write_if(self._path, data, current)
            self._stamp = stamp or self._stamp
            self._safe_until = started + term / 2 if stamp else 0.0
            return bool(stamp)

    def _current_stamp(self) -> str | None:
        return next((entry.stamp for entry in self._bucket.files(self._path)), None)

    def _current(self) -> dict:
        return json.loads(self._bucket.read(self._path))
