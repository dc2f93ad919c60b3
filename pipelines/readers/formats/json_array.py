"""A JSON array of objects, or objects that span lines, without holding the file in memory."""

import re
from collections.abc import Iterator

from ceevent_core.decoding import BOM
from ceevent_pipelines.readers import limits
from ceevent_pipelines.readers.formats import json_lines
from ceevent_pipelines.readers.input_file import InputFile
from ceevent_pipelines.readers.records import Reason, Row, Unusable

# A string that a line end cuts short ends there, so a stray quote costs one record, not all.
_STRING = r'"(?:[^"\\\r\n]++|\\.)*+"?'
_INSIDE_RECORD = re.compile(rf'((?:[^"\[\]{{}}]++|{_STRING})*+)([\[\]{{}}])')
_SCALAR = re.compile(rf"{_STRING}|[^\[\]{{,\r\n]+")
_BETWEEN_RECORDS = re.compile(rf"[\s,{BOM}]*")
_CHUNK = 1 << 18


def read(file: InputFile) -> Iterator[Row]:
    """Only finds where each record ends, so that a broken one fails alone."""
    text = file.text()
    buffer, position, line, in_array, exhausted = "", 0, 1, False, False
    while position < len(buffer) or not exhausted:
        start = _BETWEEN_RECORDS.match(buffer, position).end()  # type: ignore[union-attr]
        line += buffer.count("\n", position, start)
        position = start
        if buffer.startswith("]" if in_array else "[", start):
            in_array, position = not in_array, start + 1
        elif (end := _record_end(buffer, start)) is not None:
            yield json_lines.parse_record(line, buffer[start:end])
            line, position = line + buffer.count("\n", start, end), end
        elif len(buffer) - start > limits.RECORD_CHARACTERS:
            yield Row(line, *limits.oversized_record(buffer[start:]))
            raise Unusable(Reason.DAMAGED_FILE, "the file cannot be read past that record")
        elif exhausted:
            break
        else:
            more = text.read(max(_CHUNK, len(buffer) - start))  # doubling keeps rescans linear
            buffer, position, exhausted = buffer[start:] + more, 0, not more
    if in_array or position < len(buffer):
        detail = "a bracket is never closed: the file is cut short, or broken from here on"
        yield Row(line, buffer[position:], Unusable(Reason.DAMAGED_FILE, detail))


def _record_end(buffer: str, start: int) -> int | None:
    """None if the buffer ends first."""
    if not buffer.startswith(("{", "["), start):
        end = scalar.end() if (scalar := _SCALAR.match(buffer, start)) else start + 1
        return end if end < len(buffer) - 1 else None
    opened, position = [buffer[start]], start + 1
    while found := _INSIDE_RECORD.match(buffer, position):
        before, bracket, position = found[1], found[2], found.end()
        if opened == ["{"] and bracket in "{]" and not before.rstrip().endswith(":"):
            return position - 1  # this record was never closed, and what follows it has begun
        if bracket in "[{":
            opened.append(bracket)
        else:
            opened.pop()
        if not opened:
            return position
    return None
