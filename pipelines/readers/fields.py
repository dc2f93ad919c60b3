"""From a record's fields, as the user named and typed them, to a Document."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ceevent_core.decoding import BOM
from ceevent_core.errors import UserError
from ceevent_pipelines.readers import limits
from ceevent_pipelines.readers.dates import parse_date
from ceevent_pipelines.readers.input_file import SURROGATE, InputFile
from ceevent_pipelines.readers.records import Document, Reason, Row, Unusable

_LONGEST_NAME = _LONGEST_DATE = 100
_WHOLE_NUMBER_POINT = re.compile(r"^(\d+)\.0$")  # pandas writes ids so once one is missing


def same_name(found: str, wanted: str) -> bool:
    return len(found) <= _LONGEST_NAME and _plain(found) == _plain(wanted)


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).replace(BOM, "").casefold().split())


def find_field(names: Iterable[str], wanted: str) -> str | None:
    """The exact name if it is there, or else one that differs in letter case or spaces."""
    return wanted if wanted in names else next((n for n in names if same_name(n, wanted)), None)


def no_text_field(file: InputFile, names: Iterable[str]) -> UserError:
    return UserError(
        f"{file.source}: {_absent(file.options.text_field, names)}; choose one with --text-field"
    )


def _absent(wanted: str, names: Iterable[str]) -> str:
    found = ", ".join(repr(name[:_LONGEST_NAME]) for name in list(names)[:50])
    return f"no field {wanted!r}, found {found or 'none'}"


def to_document(row: Row, file: InputFile) -> Document:
    """Raises Unusable for a row that is not one."""
    if SURROGATE.search(row.raw):
        raise file.not_decodable()
    if isinstance(row.fields, Unusable):
        raise row.fields
    options = file.options
    names = [find_field(row.fields, wanted) for wanted in options.fields]
    text, *others = (None if name is None else row.fields[name] for name in names)
    if names[0] is None:
        raise Unusable(Reason.NO_TEXT, _absent(options.text_field, row.fields))
    if not isinstance(text, str):
        raise Unusable(Reason.NO_TEXT, f"{names[0]!r} is {_as_text(text) or 'null':.40}, not text")
    if len(text) > limits.DOCUMENT_CHARACTERS:
        detail = f"the text is longer than {limits.DOCUMENT_CHARACTERS:,} characters; split it"
        raise Unusable(Reason.TOO_LARGE, detail)
    id_, date, *kept = values = [_as_text(value) for value in others]
    if any(SURROGATE.search(value) for value in (text, *values) if value):
        raise Unusable(Reason.BAD_BYTES, "half of a surrogate pair, which is no character")
    try:
        day = parse_date((date or "")[:_LONGEST_DATE])
    except ValueError as error:
        raise Unusable(Reason.BAD_DATE, str(error)) from error
    columns = dict(zip(options.keep, kept, strict=True))
    id_ = _WHOLE_NUMBER_POINT.sub(r"\1", (id_ or "").strip())
    return Document(id_ or None, day, text, columns, file.source, row.line)


def _as_text(value: Any) -> str | None:
    """One spelling whatever the format: 7, 7.0 and "7" are the same, and blank is missing."""
    match value:
        case None | "":
            return None
        case float() if math.isnan(value):
            return None
        case float() if value.is_integer():
            return str(int(value))
        case bool() | list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
