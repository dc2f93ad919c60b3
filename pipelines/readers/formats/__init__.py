"""The input formats. Each is a module with `read(file) -> Iterator[Row]`, listed in FORMATS."""

import re
from collections.abc import Callable, Iterator

from ceevent_pipelines.readers.fields import find_field
from ceevent_pipelines.readers.formats import delimited, json_array, json_lines, parquet, text
from ceevent_pipelines.readers.input_file import InputFile
from ceevent_pipelines.readers.records import Reason, Row, Unusable

_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_ARRAY_OR_INDENTED = re.compile(r'\s*(\[\s*(\{|\]\s*$|null)|\{(.*[,\[{])?[ \t]*[\r\n]\s*")')


def _json(file: InputFile) -> Iterator[Row]:
    """Either layout turns up under either suffix."""
    return (json_array if _ARRAY_OR_INDENTED.match(file.preview) else json_lines).read(file)


def _text(file: InputFile) -> Iterator[Row]:
    """Records are often saved as .txt, by Excel among others."""
    if _STARTS_AS_JSON.match(file.preview):
        return _json(file)
    cells = file.preview.partition("\n")[0].strip().split("\t")
    is_header = len(cells) > 1 and find_field(cells, file.options.text_field)
    return (delimited if is_header else text).read(file)


FORMATS: dict[str, Callable[[InputFile], Iterator[Row]]] = {
    ".jsonl": _json,
    ".ndjson": _json,
    ".json": _json,
    ".csv": delimited.read,
    ".tsv": delimited.read,
    ".parquet": parquet.read,
    ".txt": _text,
    "": _text,
}


def read_rows(file: InputFile) -> Iterator[Row]:
    suffix = ".parquet" if file.head.startswith(parquet.MAGIC) else file.suffix.lower()
    if suffix not in FORMATS:
        known = " ".join(FORMATS).strip()
        detail = f"cannot read {suffix} files; expected {known}, each plain, gzip or zstd"
        raise Unusable(Reason.UNSUPPORTED_FILE, detail)
    # Such as a workbook renamed to .csv, or a tar archive.
    if suffix != ".parquet" and "\0\0" in file.preview.partition("\n")[0][:200]:
        raise Unusable(Reason.UNSUPPORTED_FILE, "the content is not text")
    return FORMATS[suffix](file)
