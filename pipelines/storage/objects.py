"""What remote stores share: they list by prefix, and their clients raise errors of their own."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import BinaryIO

from ceevent_pipelines.storage.store import Entry, Store


class ObjectStore(Store):
    @abstractmethod
    def with_prefix(self, prefix: str) -> Iterator[Entry]:
        """Every object whose path starts so, in the order of their names."""

    @abstractmethod
    def open_object(self, path: str) -> BinaryIO: ...

    def open(self, path: str) -> BinaryIO:
        with os_errors(path):
            return self.open_object(path)

    def read(self, path: str) -> bytes:
        with os_errors(path), self.open_object(path) as stream:
            return stream.read()

    def files(self, path: str) -> Iterator[Entry]:
        with os_errors(path):
            first = next(self.with_prefix(path), None) if path.count("/") > 2 else None
        if first and first.path == path:
            yield first
        elif first or path.count("/") == 2:
            yield from self._visible(f"{path}/")

    def match(self, pattern: str) -> Iterator[Entry]:
        for entry in self._visible(re.split(r"[*?\[]", pattern)[0]):
            if _fits(entry.path.split("/"), pattern.split("/")):
                yield entry

    def delete_folder(self, path: str) -> None:
        with os_errors(path):
            entries = list(self.with_prefix(f"{path}/"))
        for entry in entries:
            self.delete(entry.path)

    def _visible(self, prefix: str) -> Iterator[Entry]:
        with os_errors(prefix):
            for entry in self.with_prefix(prefix):
                # A name that ends with a slash is a console's stand-in for an empty folder.
                if not entry.path.endswith("/") and "/." not in entry.path[len(prefix) - 1 :]:
                    yield entry


def split(path: str) -> tuple[str, str]:
    """The bucket and the key."""
    bucket, _, key = path.partition("://")[2].partition("/")
    return bucket, key


@contextmanager
def os_errors(path: str) -> Iterator[None]:
    """Reports a client's errors as a disk's are: in one line, with the path."""
    try:
        yield
    except Exception as error:
        raise OSError(f"{path}: {error}") from error


def _fits(names: Sequence[str], patterns: Sequence[str]) -> bool:
    """Whether the path, or a folder above it, fits."""
    if not patterns or not names:
        return not patterns
    if patterns[0] == "**":
        return _fits(names, patterns[1:]) or _fits(names[1:], patterns)
    return fnmatchcase(names[0], patterns[0]) and _fits(names[1:], patterns[1:])
