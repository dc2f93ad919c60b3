"""Opening an output folder, and changing it by commits that survive a kill at any point.

A wave's files are written into a staging folder of its own. Its manifest then lists the moves
that publish them, the last of which adds its entry to the ledger. Every move can be repeated, so
recovery replays a manifest, and deletes a wave that has none.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from ceevent_core.errors import UserError
from ceevent_pipelines.output.ledger import Ledger
from ceevent_pipelines.storage import store_of

FORMAT = 1

_STATE = "_ceevent"
_MARKER = f"{_STATE}/format.json"
_MOST_ENTRIES = 20


class Step(NamedTuple):
    """Changes that can be made in any order. Paths are the same below staging and the folder."""

    moves: Sequence[str] = ()
    deletes: Sequence[str] = ()


def is_output(path: str) -> bool:
    """Whether ceevent wrote the folder. Raises if it did so in a format that this version lacks."""
    store = store_of(path)
    if not store.exists(marker := f"{path}/{_MARKER}"):
        return False
    if (found := json.loads(store.read(marker))["format"]) != FORMAT:
        raise UserError(
            f"{path} has format {found}, and this ceevent knows format {FORMAT}; "
            "use the version that wrote it, or another folder"
        )
    return True


class OutputFolder:
    def __init__(self, path: str) -> None:
        """Checks the folder, and changes nothing."""
        self.path, self.store = path, store_of(path)
        self.ledger = Ledger()
        self.entry_count = 0
        self._state = f"{path}/{_STATE}"
        self._confirm_lock: Callable[[], None]
        self._check_format()

    def load(self) -> None:
        for path in self._entries():
            try:
                self.ledger.add(Ledger.decode(self.store.read(path)))
            except (EOFError, ValueError, StopIteration) as error:
                raise OSError(f"{path} is damaged; restore it from a backup") from error
            self.entry_count = int(path.rpartition("/")[2].partition(".")[0]) + 1

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Takes the lock, loads the ledger and finishes what a dead job left."""
        with self.store.lock(f"{self._state}/lock") as self._confirm_lock:
            if not self.store.exists(marker := f"{self.path}/{_MARKER}"):
                self.store.write(marker, json.dumps({"format": FORMAT}).encode())
            self.load()
            self._recover()
            yield

    def staging(self, wave: str) -> str:
        return f"{self._state}/staging/{wave}"

    def commit(self, wave: str, entry: Ledger, steps: Sequence[Step] = ()) -> None:
        staging, name = self.staging(wave), self._next_entry()
        self.store.write(f"{staging}/{name}", entry.encode())
        manifest = {"entry": name, "steps": [*steps, Step([name])]}
        self._confirm_lock()
        self.store.write(f"{staging}/manifest.json", json.dumps(manifest).encode())
        self._publish(wave, manifest["steps"], entry)

    def add_report(self, run_id: str, report: bytes) -> None:
        self._confirm_lock()
        self.store.write(f"{self.path}/reports/{run_id}.json", report)

    def compact(self, wave: str) -> None:
        """Sums a long ledger into one entry, so that a run has few files to open."""
        entries = self._entries()
        if len(entries) > _MOST_ENTRIES:
            superseded = [path.removeprefix(f"{self.path}/") for path in entries]
            self.commit(wave, self.ledger)
            self._apply(wave, Step(deletes=superseded))

    def _check_format(self) -> None:
        if is_output(self.path):
            return
        for entry in self.store.files(self.path):
            if not entry.path.startswith(f"{self._state}/"):
                raise UserError(
                    f"--output must be empty or a folder that ceevent wrote; found {entry.path}"
                )

    def _recover(self) -> None:
        root = f"{self._state}/staging"
        staged = [entry.path.removeprefix(f"{root}/") for entry in self.store.files(root)]
        for wave, _, file in (path.partition("/") for path in staged):
            if file == "manifest.json":
                manifest = json.loads(self.store.read(f"{root}/{wave}/{file}"))
                # Any other was published to its end, or written by a job that had lost the lock.
                if manifest["entry"] == self._next_entry():
                    entry = Ledger.decode(self.store.read(f"{root}/{wave}/{manifest['entry']}"))
                    self._publish(wave, manifest["steps"], entry)
        if staged:
            # Takes the next number, so that a manifest that arrives late for these files is void.
            self._confirm_lock()
            self.store.write(f"{self.path}/{self._next_entry()}", Ledger().encode())
            self.entry_count += 1
        self.store.delete_folder(root)

    def _publish(self, wave: str, steps: Sequence[Sequence[Sequence[str]]], entry: Ledger) -> None:
        for step in steps:
            self._apply(wave, Step(*step))
        self.ledger.add(entry)
        self.entry_count += 1
        self.store.delete_folder(self.staging(wave))

    def _apply(self, wave: str, step: Step) -> None:
        def move(file: str) -> None:
            self._confirm_lock()
            self.store.move(f"{self.staging(wave)}/{file}", f"{self.path}/{file}")

        def delete(file: str) -> None:
            self._confirm_lock()
            self.store.delete(f"{self.path}/{file}")

        with ThreadPoolExecutor(8) as threads:  # a cluster's wave has thousands of files
            list(threads.map(delete, step.deletes))
            list(threads.map(move, step.moves))

    def _entries(self) -> list[str]:
        return [entry.path for entry in self.store.files(f"{self._state}/ledger")]

    def _next_entry(self) -> str:
        return f"{_STATE}/ledger/{self.entry_count:09}.jsonl.gz"
