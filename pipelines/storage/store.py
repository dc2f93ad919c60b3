"""What the job needs from a file system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import BinaryIO, NamedTuple


class Entry(NamedTuple):
    """A file. `stamp` changes whenever its content may have; `inode` is 0 where there are none."""

    path: str
    size: int
    stamp: str
    inode: int = 0


class FolderInUse(OSError):
    """Another job holds the lock."""


class Store(ABC):
    """Paths are literal everywhere but in `match`. Every change is atomic and can be repeated."""

    @abstractmethod
    def files(self, path: str) -> Iterator[Entry]:
        """The file at `path`, or those below it that are not hidden, in a fixed order."""

    @abstractmethod
    def match(self, pattern: str) -> Iterator[Entry]:
        """The `files` of every path that fits a shell pattern, in which `**` spans folders."""

    @abstractmethod
    def open(self, path: str) -> BinaryIO:
        """The bytes as stored, seekable."""

    @abstractmethod
    def write(self, path: str, data: bytes) -> None: ...

    @abstractmethod
    def move(self, source: str, target: str) -> None:
        """Replaces `target`. Does nothing if `source` has gone."""

    @abstractmethod
    def delete(self, path: str) -> None: ...

    @abstractmethod
    def delete_folder(self, path: str) -> None: ...

    @abstractmethod
    def lock(self, path: str) -> AbstractContextManager[Callable[[], None]]:
        """Raises FolderInUse, or gives a function that raises it once the lock has been lost."""

    def exists(self, path: str) -> bool:
        return any(self.files(path))

    def read(self, path: str) -> bytes:
        with self.open(path) as stream:
            return stream.read()
