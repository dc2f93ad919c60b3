"""The input formats. Each is a module with `read(file) -> Iterator[Row]`, listed in FORMATS."""

from collections.abc import Callable, Iterator

from ceevent_pipelines.readers.formats import json_lines, text
from ceevent_pipelines.readers.input_file import InputFile
from ceevent_pipelines.readers.records import Reason, Row, Unusable

Format = Callable[[InputFile], Iterator[Row]]

FORMATS: dict[str, Format] = {
    ".jsonl": json_lines.read,
    ".txt": text.read,
}


def choose_format(file: InputFile) -> Format:
    if file.suffix.lower() not in FORMATS:
        raise Unusable(Reason.UNSUPPORTED_FILE, f"expected one of {', '.join(FORMATS)}")
    return FORMATS[file.suffix.lower()]
