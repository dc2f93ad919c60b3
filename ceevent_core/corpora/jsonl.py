"""Labelled JSON Lines: our own records and FewFC's, told apart by their fields."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.decoding import read_text
from ceevent_core.errors import UserError
from ceevent_core.records import Argument, Event

Record = dict[str, Any]


def read(path: Path, problems: Problems) -> Iterator[Labelled]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}:{number}"
        try:
            record = json.loads(line, object_hook=_plain_keys)
            document = (_fewfc if "content" in record else _ours)(place, record)
            events = problems.sound_events(place, document.text, document.events)
        except json.JSONDecodeError as error:
            raise UserError(f"{place}: not JSON: {error.msg}") from None
        except KeyError as error:
            raise UserError(f"{place}: the field {error} is missing; {_EXPECTED}") from None
        except (TypeError, ValueError, AttributeError):
            raise UserError(f"{place}: a field has the wrong type; {_EXPECTED}") from None
        yield document._replace(events=events)


_EXPECTED = "expected {text, events: [{type, start, end, arguments: [{role, start, end}]}]}"


def _plain_keys(record: Record) -> Record:
    return {key.strip().lower(): value for key, value in record.items()}


def _ours(place: str, record: Record) -> Labelled:
    text = record["text"]

    def span(label: Record, text_field: str) -> tuple[str, int, int]:
        start, end = int(label["start"]), int(label["end"])
        return label.get(text_field, text[start:end]), start, end

    events = tuple(
        Event(
            event["type"].strip(),
            *span(event, "trigger"),
            arguments=tuple(
                Argument(a["role"].strip(), *span(a, "text")) for a in event.get("arguments") or ()
            ),
        )
        for event in record["events"]
    )
    return Labelled(place, text, events)


def _fewfc(place: str, record: Record) -> Labelled:
    events = []
    for event in record["events"]:
        labels = [Argument(m["role"], m["word"], *m["span"]) for m in event["mentions"]]
        trigger = {label.role: label for label in labels}["trigger"]
        arguments = tuple(label for label in labels if label.role != "trigger")
        events.append(Event(event["type"], *trigger[1:4], arguments=arguments))
    return Labelled(place, record["content"], tuple(events), "fewfc")
