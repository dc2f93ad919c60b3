"""Which files must be read: the listing against the ledger."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import BinaryIO

from ceevent_pipelines.output.ledger import FileRecord, Ledger
from ceevent_pipelines.storage import Entry, store_of


@dataclass
class Plan:
    """Each record has the file's present path, size and stamp, and the parts of its history."""

    new: list[FileRecord] = field(default_factory=list)
    changed: list[FileRecord] = field(default_factory=list)
    moved: list[FileRecord] = field(default_factory=list)  # renamed or touched, and nothing else
    unchanged: int = 0

    @property
    def to_read(self) -> list[FileRecord]:
        return sorted(self.new + self.changed, key=lambda record: record.path)

    def counts(self) -> dict[str, int]:
        return {
            "new": len(self.new),
            "changed": len(self.changed),
            "renamed_or_touched": len(self.moved),
            "unchanged": self.unchanged,
        }


def content_digest(stream: BinaryIO, size: int) -> str:
    """Of the first `size` bytes, because a file can grow while it is read."""
    digest = hashlib.sha256()
    while size and (chunk := stream.read(min(size, 1 << 20))):
        digest.update(chunk)
        size -= len(chunk)
    return digest.hexdigest()[:32]


def make_plan(entries: Sequence[Entry], ledger: Ledger, reading: str, entry_count: int) -> Plan:
    """`reading` is the digest of the options with which files are read."""
    plan, identities = Plan(), _Identities(ledger)
    for entry, old, same_content in _Matcher(ledger).match(entries):
        if old is None:
            plan.new.append(FileRecord(identities.new(entry.path), *entry, seen=entry_count))
            continue
        done = same_content and ledger.is_complete(old) and old.failed_with in ("", reading)
        if done and (old.path, old.stamp) == (entry.path, entry.stamp):
            plan.unchanged += 1
            continue
        parts = tuple(part for part in old.parts if part[0] in ledger.finished)
        record = FileRecord(old.identity, *entry, seen=entry_count, parts=parts)
        if done:
            plan.moved.append(old._replace(**entry._asdict(), seen=entry_count))
        else:
            plan.changed.append(record)
    return plan


class _Matcher:
    """Finds each file's record: by its stamp, else by its content, else by its path."""

    def __init__(self, ledger: Ledger) -> None:
        self._free = dict(ledger.files)
        by_age = sorted(ledger.files.values(), key=lambda record: record.seen)
        self._at_path = {record.path: record for record in by_age}

    def match(self, entries: Sequence[Entry]) -> Iterator[tuple[Entry, FileRecord | None, bool]]:
        """Yields each entry, its record, and whether the content is the same."""
        unmatched = []
        for entry in entries:
            old = self._at_path.get(entry.path)
            if old and old.size == entry.size and self._is_same(entry, old):
                yield entry, self._claim(old), True
            else:
                unmatched.append(entry)

        renamed = self._renamed(unmatched)
        for entry in unmatched:
            if old := renamed.get(entry.path):
                yield entry, old, old.size == entry.size
            elif (old := self._at_path.get(entry.path)) and old.identity in self._free:
                yield entry, self._claim(old), False
            else:
                yield entry, None, False

    def _is_same(self, entry: Entry, old: FileRecord) -> bool:
        return old.stamp == entry.stamp or self._digest(entry, old.size) == old.digest

    def _renamed(self, entries: Sequence[Entry]) -> dict[str, FileRecord]:
        """The files that hold what another path held. All empty files are alike, so not those."""
        candidates = [record for record in self._free.values() if record.size]
        sizes = {record.size for record in candidates}
        by_inode = {record.inode: record for record in candidates if record.inode}
        by_digest = defaultdict(list)
        for record in candidates:
            by_digest[record.digest].append(record)

        renamed = {}
        for entry in entries:
            if entry.size in sizes and (alike := by_digest.get(self._digest(entry, entry.size))):
                renamed[entry.path] = self._claim(alike.pop())
        for entry in entries:  # a log that grew after the last run, and was then rotated
            old = by_inode.get(entry.inode)
            if not old or old.identity not in self._free or old.path == entry.path:
                continue
            if entry.path not in renamed and self._digest(entry, old.size) == old.digest:
                renamed[entry.path] = self._claim(old)
        return renamed

    def _claim(self, record: FileRecord) -> FileRecord:
        return self._free.pop(record.identity)

    def _digest(self, entry: Entry, size: int) -> str:
        # A file that cannot be opened is planned as new or changed, and reported when it is read.
        with suppress(OSError), store_of(entry.path).open(entry.path) as stream:
            return content_digest(stream, size)
        return "unreadable"


class _Identities:
    """A file's first name, numbered if it is taken. Keys thus do not depend on folders."""

    def __init__(self, ledger: Ledger) -> None:
        self._taken = ledger.files
        self._tried = Counter[str]()

    def new(self, path: str) -> str:
        name = path.rpartition("/")[2]
        while True:
            self._tried[name] += 1
            if (identity := f"{name}/{self._tried[name]}") not in self._taken:
                return identity
