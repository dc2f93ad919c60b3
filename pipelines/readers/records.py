"""What goes into the readers and what comes out."""

import datetime
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from ceevent_core.errors import UserError


@dataclass(frozen=True, slots=True)
class ReadOptions:
    text_field: str = "text"
    id_field: str = "id"
    date_field: str = "date"
    encoding: str | None = None
    keep: tuple[str, ...] = ()
    default_date: datetime.date | None = None  # filled in after the key, which must not change

    def __post_init__(self) -> None:
        try:
            "中".encode(self.encoding or "utf-8", "ignore")
        except LookupError:
            raise UserError(
                f"unknown encoding {self.encoding!r}; try utf-8, utf-16, gb18030 or big5"
            ) from None

    @property
    def fields(self) -> tuple[str, ...]:
        return (self.text_field, self.id_field, self.date_field, *self.keep)


@dataclass(frozen=True, slots=True)
class Document:
    """`line` counts from 1, and is the row in Parquet. `kept` has every name in `keep`."""

    id: str | None
    date: datetime.date | None
    text: str
    kept: dict[str, str | None] = field(default_factory=dict)
    source: str = ""
    line: int = 1


@dataclass(frozen=True, slots=True)
class Reject:
    """A record, or the rest of a file, that cannot be used. `reason` is a Reason's value."""

    source: str
    line: int
    reason: str
    detail: str
    raw: str


class Reason(StrEnum):
    BAD_BYTES = "bad_bytes"
    BAD_DATE = "bad_date"
    BAD_JSON = "bad_json"
    BAD_ROW = "bad_row"
    NO_TEXT = "no_text"
    TOO_DEEP = "too_deep"
    TOO_LARGE = "too_large"
    DAMAGED_FILE = "damaged_file"
    UNSUPPORTED_FILE = "unsupported_file"


class Unusable(Exception):
    """Why a record is rejected or, when a format raises it, the rest of its file."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


class Row(NamedTuple):
    """A record as a format found it, under the user's own field names."""

    line: int
    raw: str
    fields: dict[str, Any] | Unusable
