"""A model's errors, each with the text around it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ceevent_core.corpora.labelled import Labelled
from ceevent_core.records import Argument, Event

CONTEXT = 12  # characters on each side


class Error(NamedTuple):
    place: str
    start: int
    end: int
    kind: str
    expected: str  # types or roles; empty if nothing is labelled there
    found: str
    context: str  # with the span in 【】


def errors(document: Labelled, found: Sequence[Event]) -> list[Error]:
    """By position. Arguments are compared only where the trigger and its type are right."""
    listed = list(_compare(document, "trigger", "type", document.events, found))
    expected_of, found_of = _arguments(document.events), _arguments(found)
    for trigger in expected_of.keys() & found_of.keys():
        label = f"argument of {document.text[trigger[0] : trigger[1]]}"
        listed += _compare(
            document, label, f"role in {label}", expected_of[trigger], found_of[trigger]
        )
    return sorted(listed)


def _arguments(events: Iterable[Event]) -> dict[tuple[int, int, str], list[Argument]]:
    by_trigger: dict[tuple[int, int, str], list[Argument]] = defaultdict(list)
    for event in events:
        by_trigger[event.start, event.end, event.type] += event.arguments
    return by_trigger


def _compare(
    document: Labelled, span: str, name: str, *sides: Iterable[Event | Argument]
) -> Iterator[Error]:
    names: dict[tuple[int, int], list[set[str]]] = defaultdict(lambda: [set(), set()])
    for side, labels in enumerate(sides):
        for label in labels:
            names[label.start, label.end][side].add(label[0])
    text = document.text
    for (start, end), (expected, found) in names.items():
        if expected != found:
            kind = (
                f"wrong {name}"
                if expected and found
                else f"{'missed' if expected else 'extra'} {span}"
            )
            before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
            context = f"{before}【{text[start:end]}】{after}"
            yield Error(document.place, start, end, kind, _join(expected), _join(found), context)


def _join(names: set[str]) -> str:
    return ", ".join(sorted(names))
