"""What users get. Offsets count code points in the text as given, end exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from ceevent_core.arrays import Array, bounds


class Argument(NamedTuple):
    role: str
    text: str
    start: int
    end: int
    confidence: float = 1.0


class Event(NamedTuple):
    type: str
    trigger: str
    start: int
    end: int
    confidence: float = 1.0
    sentence: str = ""
    arguments: tuple[Argument, ...] = ()
    status: str = "actual"  # or negated, cancelled, possible
    event_date: date | None = None  # the first day of the period that the time argument names
    date_precision: str | None = None  # that period: day, week, month or year
    group_id: int = 0  # within a text, equal for the mentions of one happening

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return self._asdict() | {
            "arguments": [argument._asdict() for argument in self.arguments],
            "event_date": self.event_date and self.event_date.isoformat(),
        }


@dataclass(frozen=True)
class EventColumns:
    """The events of a batch of texts, by document and position, in the layout of an Arrow table.

    Event i owns the arguments from `argument_offsets[i]` to `argument_offsets[i + 1]`.
    """

    document: Array
    type: list[str]
    trigger: list[str]
    start: Array
    end: Array
    confidence: Array
    sentence: list[str]
    status: list[str]
    event_date: list[date | None]
    date_precision: list[str | None]
    group_id: Array
    argument_offsets: Array
    argument_role: list[str]
    argument_text: list[str]
    argument_start: Array
    argument_end: Array
    argument_confidence: Array

    def __len__(self) -> int:
        return len(self.document)

    @classmethod
    def concat(cls, parts: Sequence["EventColumns"]) -> "EventColumns":
        def join(name: str) -> Any:
            columns = [getattr(part, name) for part in parts]
            if name == "argument_offsets":
                return bounds(np.concatenate([np.diff(offsets) for offsets in columns]))
            if isinstance(columns[0], list):
                return list(chain.from_iterable(columns))
            return np.concatenate(columns)

        return parts[0] if len(parts) == 1 else cls(*(join(field.name) for field in fields(cls)))

    def by_document(self, count: int) -> list[list[Event]]:
        arguments = _records(
            Argument,
            self.argument_role,
            self.argument_text,
            self.argument_start.tolist(),
            self.argument_end.tolist(),
            self.argument_confidence.tolist(),
        )
        events = _records(
            Event,
            self.type,
            self.trigger,
            self.start.tolist(),
            self.end.tolist(),
            self.confidence.tolist(),
            self.sentence,
            [arguments[i:j] for i, j in pairwise(self.argument_offsets.tolist())],
            self.status,
            self.event_date,
            self.date_precision,
            self.group_id.tolist(),
        )
        offsets = self.document.searchsorted(np.arange(count + 1)).tolist()
        return [list(events[i:j]) for i, j in pairwise(offsets)]


def _records(record: type, *columns: Sequence[Any]) -> tuple[Any, ...]:
    # Skips the named tuple's own constructor, a Python call for each row.
    return tuple(map(tuple.__new__, repeat(record), zip(*columns, strict=True)))
