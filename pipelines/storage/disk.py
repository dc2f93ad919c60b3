"""The local file system.

Beam's own would not do: it syncs nothing, passes over folders that it cannot read, and takes the
brackets in a path to be deleted for a pattern.
"""

import fcntl
import glob
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ceevent_pipelines.storage.store import Entry, FolderInUse, Store


class Disk(Store):
    def files(self, path: str) -> Iterator[Entry]:
        return _walk(path, set())

    def match(self, pattern: str) -> Iterator[Entry]:
        for path in sorted(glob.glob(pattern, recursive=True)):  # noqa: PTH207
            yield from self.files(path.rstrip("/"))

    def open(self, path: str) -> BinaryIO:
        return Path(path).open("rb")

    def write(self, path: str, data: bytes) -> None:
        target = Path(path)
        _make_folder(target.parent)
        temporary = target.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            with temporary.open("wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
        _sync(target.parent)

    def move(self, source: str, target: str) -> None:
        if Path(source).exists():
            _make_folder(Path(target).parent)
            Path(source).replace(target)
            _sync(Path(target).parent)

    def delete(self, path: str) -> None:
        with suppress(FileNotFoundError):
            Path(path).unlink()
            _sync(Path(path).parent)

    def delete_folder(self, path: str) -> None:
        shutil.rmtree(path, ignore_errors=True)  # what stays is deleted by the next run

    @contextmanager
    def lock(self, path: str) -> Iterator[Callable[[], None]]:
        _make_folder(Path(path).parent)
        with Path(path).open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise FolderInUse(f"another job holds {path}; wait for it to end") from None
            yield lambda: None  # the kernel keeps it for as long as this process lives


def _walk(path: str, visited: set[tuple[int, int]]) -> Iterator[Entry]:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return
    if stat.S_ISREG(status.st_mode):
        # Copying can preserve the time of modification, but not the time of the last change.
        stamp = f"{status.st_mtime_ns:x}-{status.st_ctime_ns:x}"
        yield Entry(path, status.st_size, stamp, status.st_ino)
    elif stat.S_ISDIR(status.st_mode) and (status.st_dev, status.st_ino) not in visited:
        visited.add((status.st_dev, status.st_ino))  # links can form loops
        for name in sorted(os.listdir(path)):  # noqa: PTH208
            if not name.startswith(".") and name != "lost+found":
                yield from _walk(f"{path}/{name}", visited)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync(folder.parent)


def _sync(folder: Path) -> None:
    """Makes a change of names outlast a power cut, so that a commit's steps keep their order."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
