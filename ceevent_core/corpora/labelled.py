"""Labelled documents, and the checks that every corpus format's labels pass through."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ceevent_core.records import Argument, Event
from ceevent_core.text.normalize import normalize


class Labelled(NamedTuple):
    place: str  # the file, and the line if the file has several documents
    text: str
    events: tuple[Event, ...]
    ontology: str | None = None  # the shipped ontology that the format implies
    entities: tuple[Argument, ...] = ()  # gold ones, with the type in place of a role


class Problem(NamedTuple):
    """A label that cannot be used as it stands."""

    place: str
    kind: str
    detail: str


@dataclass
class Problems:
    found: list[Problem] = field(default_factory=list)

    def add(self, place: str, kind: str, detail: str) -> None:
        self.found.append(Problem(place, kind, detail))

    def is_sound(self, place: str, text: str, label: Event | Argument) -> bool:
        """Reports the label unless its offsets give its text."""
        name, claimed, start, end = label[:4]
        found = text[start:end]
        if not name:
            self.add(place, "a label with no type", f"{claimed!r} at {start}")
        elif not (0 <= start < end <= len(text) and normalize(found)):
            self.add(place, "offsets that hold no text", f"{name} at {start}-{end}")
        elif normalize(found) != normalize(claimed):
            detail = f"{name} {claimed!r} at {start}-{end}, where the text has {found!r}"
            self.add(place, "text that does not match its offsets", detail)
        else:
            return True
        return False

    def sound_events(self, place: str, text: str, events: Iterable[Event]) -> tuple[Event, ...]:
        is_sound = partial(self.is_sound, place, text)
        return tuple(
            event._replace(arguments=tuple(filter(is_sound, event.arguments)))
            for event in events
            if is_sound(event)
        )
