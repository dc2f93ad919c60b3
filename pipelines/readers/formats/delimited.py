"""CSV and TSV. The header is the first line that names the text field, and sets the separator."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from ceevent_pipelines.readers import limits
from ceevent_pipelines.readers.fields import find_field, no_text_field, same_name
from ceevent_pipelines.readers.input_file import SURROGATE, InputFile
from ceevent_pipelines.readers.records import Reason, Row, Unusable

SEPARATORS = ",\t;|，；"
_LINES_TO_FIND_HEADER = 50

# The limit is the process's. Ours is kept by _Lines.
csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))


class Header(NamedTuple):
    line: int
    names: list[str]
    separator: str
    padded: bool  # a space follows each separator


def _find_header(file: InputFile) -> Header | None:
    """None for a file with nothing in it."""
    separators = "\t" + SEPARATORS if file.suffix.lower() == ".tsv" else SEPARATORS
    lines = re.split(r"\r\n|\r|\n", file.preview)[:_LINES_TO_FIND_HEADER]
    seen: list[Header] = []
    for number, line in enumerate(lines, 1):
        readings = [_as_header(number, line, separator) for separator in separators]
        for header in sorted(readings, key=lambda header: -len(header.names)):
            if find_field(header.names, file.options.text_field):
                return header
        seen += (header for header in readings if header.names)
    if not seen:
        return None
    # To list the fields, pass over a title: a header is as wide as the row under it.
    widths = {(header.line - 1, header.separator, len(header.names)) for header in seen}
    tables = (h for h in seen if h.names[1:] and (h.line, h.separator, len(h.names)) in widths)
    likely = next(tables, seen[0])
    if SURROGATE.search("".join(likely.names)):
        raise file.not_decodable()
    raise no_text_field(file, likely.names)


def _as_header(number: int, line: str, separator: str) -> Header:
    names = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    padded = 0 < line.count(separator + " ") >= len(names) - 1
    while names and not names[-1].strip():
        names.pop()
    return Header(number, names, separator, padded)


def read(file: InputFile) -> Iterator[Row]:
    header, wanted = _find_header(file), file.options.text_field
    if header is None:
        return
    if sum(name.strip() == wanted for name in header.names) > 1:
        raise Unusable(Reason.BAD_ROW, f"the header has two columns called {wanted!r}")
    lines = _Lines(dropwhile(lambda numbered: numbered[0] <= header.line, file.lines()))
    for number, raw, cells in _split(lines, header):
        if isinstance(cells, Unusable):
            yield Row(number, raw, cells)
        elif "".join(cells).strip() and not all(map(same_name, cells, header.names)):
            yield Row(number, raw, _named(cells, header))


def _named(cells: list[str], header: Header) -> dict[str, str] | Unusable:
    width = len(header.names)
    if len(cells) < width or "".join(cells[width:]).strip():
        detail = f"{len(cells)} fields where the header has {width}"
        return Unusable(Reason.BAD_ROW, f"{detail}; quote text that holds a separator or line end")
    return dict(zip(header.names, cells, strict=False))


def _split(lines: "_Lines", header: Header) -> Iterator[tuple[int, str, list[str] | Unusable]]:
    reader = csv.reader(
        lines, delimiter=header.separator, skipinitialspace=header.padded, strict=True
    )
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            number, raw = lines.take(rewind=True)
            yield number, *_misquoted(raw, header)
        else:
            number, raw = lines.take()
            yield number, raw.rstrip("\r\n"), cells


def _misquoted(raw: str, header: Header) -> tuple[str, list[str] | Unusable]:
    if len(raw) > limits.RECORD_CHARACTERS:
        return limits.oversized_record(raw)
    line = raw.rstrip("\r\n")
    cells = line.split("\t")
    # Most TSV is written without quoting, so there a quote is just text.
    if header.separator == "\t" and line != raw and len(cells) == len(header.names):
        return line, cells
    detail = 'a quote is never closed, or one inside quoted text is not doubled ("")'
    return line, Unusable(Reason.BAD_ROW, detail)


class _Lines:
    """Feeds the csv module, and remembers the lines of the record that it is reading."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self._lines = lines
        self._again: deque[tuple[int, str]] = deque()
        self._record: list[str] = []
        self._number = self._size = self._rewound_from = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self._number, line = self._again.popleft() if self._again else next(self._lines)
        self._record.append(line)
        self._size += len(line)
        if self._size > limits.RECORD_CHARACTERS:
            raise csv.Error
        return line

    def take(self, rewind: bool = False) -> tuple[int, str]:
        """The record's line and text. `rewind` gives back what a stray quote swallowed."""
        record, first = self._record, self._number - len(self._record) + 1
        self._record, self._size = [], 0
        # Going over the same lines again and again would take quadratic time.
        if rewind and first >= self._rewound_from:
            self._rewound_from = self._number
            self._again.extend(enumerate(record[1:], first + 1))
            return first, record[0]
        return first, "".join(record)
