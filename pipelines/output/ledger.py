"""What an output folder holds: its settings, its parts and the input files behind them.

Each commit appends an entry, which is a Ledger of what changed. Their sum is the state.
"""

import gzip
import io
import json
import sys
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self


class FileRecord(NamedTuple):
    """An input file, as it was when last seen."""

    identity: str  # outlasts renaming, and is part of its documents' keys
    path: str
    size: int
    stamp: str
    inode: int
    digest: str = ""
    seen: int = 0  # the number of ledger entries at the time
    parts: tuple[tuple[str, str], ...] = ()  # each part with its rows, and their `source` there
    read_to_end: bool = False
    failed_with: str = ""  # the options that were of no use for it; with others it is read again


class PartRecord(NamedTuple):
    """A part is one Parquet file in each table, and holds whole documents."""

    settings: str  # the digest of those that made it; empty if the model failed on a document
    kept_columns: int


@dataclass
class Ledger:
    settings: dict[str, Any] | None = None
    kept_columns: list[str] = field(default_factory=list)  # only ever grows
    redoing: bool = False
    parts: dict[str, PartRecord] = field(default_factory=dict)  # those with documents
    finished: set[str] = field(default_factory=set)  # every part committed, even if empty
    files: dict[str, FileRecord] = field(default_factory=dict)

    def add(self, entry: "Ledger") -> None:
        if entry.settings is not None:
            self.settings, self.kept_columns = entry.settings, entry.kept_columns
            self.redoing = entry.redoing
        self.parts |= entry.parts
        self.finished |= entry.finished
        for record in entry.files.values():
            self.add_file(record)

    def add_file(self, record: FileRecord) -> None:
        # The parts of a long file are committed in any order; each lists those before it.
        old = self.files.get(record.identity)
        if old is None or (record.seen, len(record.parts)) >= (old.seen, len(old.parts)):
            self.files[record.identity] = record

    def is_complete(self, record: FileRecord) -> bool:
        return record.read_to_end and all(part in self.finished for part, _ in record.parts)

    def encode(self) -> bytes:
        """Gzipped JSON Lines: a header, then one line for each file."""
        header = vars(self) | {"finished": sorted(self.finished), "files": None}
        data = io.BytesIO()
        with gzip.open(data, "wt", compresslevel=1) as lines:
            lines.writelines(f"{json.dumps(line)}\n" for line in (header, *self.files.values()))
        return data.getvalue()

    @classmethod
    def decode(cls, data: bytes) -> Self:
        with gzip.open(io.BytesIO(data), "rt") as lines:
            header = json.loads(next(lines))
            records = (file_record(json.loads(line)) for line in lines)
            return cls(
                header["settings"],
                header["kept_columns"],
                header["redoing"],
                {name: PartRecord(*part) for name, part in header["parts"].items()},
                set(header["finished"]),
                {record.identity: record for record in records},
            )


def file_record(values: list[Any]) -> FileRecord:
    """From JSON. A ledger can hold millions of records, so equal strings are shared."""
    record = FileRecord(*values)
    parts = tuple(
        (sys.intern(part), record.path if source == record.path else source)
        for part, source in record.parts
    )
    return record._replace(parts=parts)
