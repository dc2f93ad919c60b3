"""Labelled JSON Lines or arrays: ours, FewFC's, DuEE's and doccano's, told by their fields."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ceevent_core.corpora import doccano
from ceevent_core.corpora.files import read_unpacked
from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.errors import UserError
from ceevent_core.records import Argument, Event
from ceevent_core.text.normalize import normalize

Record = dict[str, Any]

_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")  # what separates the records of lines and of arrays


def read(path: Path, problems: Problems) -> Iterator[Labelled]:
    place = ""
    for place, record in _records(path):
        shape = _shape_of(record)
        try:
            document = shape(place, record)
            if not isinstance(document.text, str):
                raise TypeError
            events = problems.sound_events(place, document.text, document.events)
        except KeyError as error:
            raise UserError(
                f"{place}: the field {error} is missing; expected {_FIELDS[shape]}"
            ) from None
        except (TypeError, ValueError, AttributeError, OverflowError):
            raise UserError(
                f"{place}: a field has the wrong type; expected {_FIELDS[shape]}"
            ) from None
        yield document._replace(events=events)
    if not place:
        raise UserError(f"{path}: found no labelled documents; the file is empty")


def _records(path: Path) -> Iterator[tuple[str, Record]]:
    """Each record, with the line on which it starts."""
    text = read_unpacked(path)
    text = text if "\n" in text else text.replace("\r", "\n")
    decoder = json.JSONDecoder(object_hook=_plain_keys, strict=False)
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            record, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise UserError(f"{path}:{line}: the record is not JSON: {error}") from None
        yield f"{path}:{line}", record
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise UserError(f"{path}:{line}: the array is cut short after this record")


def _plain_keys(record: Record) -> Record:
    return {key.strip().lower(): value for key, value in record.items()}


def _shape_of(record: Any) -> Callable[[str, Record], Labelled]:
    if not isinstance(record, dict):
        return _ours
    if "event_list" in record:
        return _duee
    if "entities" in record and "events" not in record:
        return doccano.from_record
    return _fewfc if "content" in record and "text" not in record else _ours


def _offset(value: Any) -> int:
    """Tables that were turned into JSON give 3 as "3" or 3.0."""
    if float(value) != (whole := int(float(value))):
        raise ValueError
    return whole


def _ours(place: str, record: Record) -> Labelled:
    text = record["text"]

    def span(label: Record, text_field: str) -> tuple[str, int, int]:
        start, end = _offset(label["start"]), _offset(label["end"])
        return label.get(text_field) or text[start:end], start, end

    events = tuple(
        Event(
            event["type"].strip(),
            *span(event, "trigger"),
            arguments=tuple(
                Argument(a["role"].strip(), *span(a, "text")) for a in event.get("arguments") or ()
            ),
        )
        for event in record["events"] or ()
    )
    return Labelled(place, text, events)


def _fewfc(place: str, record: Record) -> Labelled:
    events = []
    for event in record["events"] or ():
        labels = [
            Argument(normalize(m["role"]), m["word"], *map(_offset, m["span"]))
            for m in event["mentions"]
        ]
        trigger = {label.role: label for label in labels}["trigger"]
        arguments = tuple(label for label in labels if label.role != "trigger")
        events.append(Event(event["type"].strip(), *trigger[1:4], arguments=arguments))
    return Labelled(place, record["content"], tuple(events), "fewfc")


def _duee(place: str, record: Record) -> Labelled:
    def span(label: Record, field: str) -> tuple[str, int, int]:
        start = _offset(label[f"{field}_start_index"])
        return label[field], start, start + len(label[field])

    events = tuple(
        Event(
            event["event_type"].strip(),
            *span(event, "trigger"),
            arguments=tuple(
                Argument(a["role"].strip(), *span(a, "argument"))
                for a in event.get("arguments") or ()
            ),
        )
        for event in record["event_list"] or ()
    )
    return Labelled(place, record["text"], events)


_FIELDS: dict[Callable, str] = {
    _ours: "{text, events: [{type, start, end, arguments: [{role, start, end}]}]}",
    _fewfc: "{content, events: [{type, mentions: [{role, word, span}]}]}, with a role 'trigger'",
    doccano.from_record: "{text, entities: [{id, label, start_offset, end_offset}], "
    "relations: [{from_id, to_id, type}]}",
    _duee: "{text, event_list: [{event_type, trigger, trigger_start_index, "
    "arguments: [{role, argument, argument_start_index}]}]}",
}
