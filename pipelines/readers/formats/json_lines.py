"""JSON Lines: one object on each line."""

import json
from collections.abc import Iterator
from typing import Any

from ceevent_pipelines.readers import limits
from ceevent_pipelines.readers.input_file import InputFile
from ceevent_pipelines.readers.records import Reason, Row, Unusable

_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string can mean only one thing


def read(file: InputFile) -> Iterator[Row]:
    for number, line in file.lines():
        if not line.isspace() and line:
            yield parse_record(number, line.rstrip("\r\n"))


def parse_record(line: int, raw: str) -> Row:
    if len(raw) > limits.RECORD_CHARACTERS:
        return Row(line, *limits.oversized_record(raw))
    try:
        record = _DECODER.decode(raw)
        too_deep = raw.count("[") + raw.count("{") > limits.NESTING and _too_deep(record)
    except ValueError as error:
        cause = str(error).partition(": line")[0].removesuffix(" at")
        place = f" at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        return Row(line, raw, Unusable(Reason.BAD_JSON, f"not JSON: {cause}{place}"))
    except RecursionError:
        too_deep = True
    if too_deep:
        detail = f"the record is nested more than {limits.NESTING} deep"
        return Row(line, raw, Unusable(Reason.TOO_DEEP, detail))
    if not isinstance(record, dict):
        return Row(line, raw, Unusable(Reason.BAD_JSON, 'expected an object, like {"text": "..."}'))
    return Row(line, raw, record)


def _too_deep(value: Any, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth > limits.NESTING or any(_too_deep(child, depth + 1) for child in children)
