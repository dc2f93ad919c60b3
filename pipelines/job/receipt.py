"""What a part tells the driver: the files behind it, the rows it replaces, and its counts."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ceevent_pipelines.output.ledger import FileRecord, file_record


class FileError(NamedTuple):
    """A file that could not be read. It stays pending, so the next run tries it again."""

    message: str
    is_usage: bool


@dataclass
class Tally:
    totals: Counter[str] = field(default_factory=Counter)
    events_by_type: Counter[str] = field(default_factory=Counter)
    events_by_status: Counter[str] = field(default_factory=Counter)
    groups_by_status: Counter[str] = field(default_factory=Counter)
    rejects_by_reason: Counter[str] = field(default_factory=Counter)
    encodings: Counter[str] = field(default_factory=Counter)
    values_by_column: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name, counts in vars(other).items():
            getattr(self, name).update(counts)


@dataclass
class Receipt:
    part: str
    is_redo: bool = False
    files: list[FileRecord] = field(default_factory=list)
    replaces: dict[str, list[str]] = field(default_factory=dict)  # doc_keys, by their part
    errors: list[FileError] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    tables: list[str] = field(default_factory=list)  # those in which it has rows

    def encode(self) -> bytes:
        return json.dumps(vars(self) | {"tally": vars(self.tally)}).encode()

    @classmethod
    def decode(cls, data: bytes) -> Self:
        values = json.loads(data)
        values["files"] = [file_record(record) for record in values["files"]]
        values["errors"] = [FileError(*error) for error in values["errors"]]
        values["tally"] = Tally(**{name: Counter(n) for name, n in values["tally"].items()})
        return cls(**values)


class Label(NamedTuple):
    """A batch's place. The last batch of a part carries the receipt."""

    part: str
    position: int
    receipt: Receipt | None = None
