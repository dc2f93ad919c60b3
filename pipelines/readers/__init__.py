"""Input files as documents, free of Beam.

compression -> input_file -> formats/* -> fields
   bytes          text         rows       documents
"""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from ceevent_pipelines.readers.dates import parse_date
from ceevent_pipelines.readers.fields import find_field, no_text_field, to_document
from ceevent_pipelines.readers.formats import read_rows
from ceevent_pipelines.readers.input_file import SHOW_BAD_BYTES, InputFile
from ceevent_pipelines.readers.records import Document, ReadOptions, Reject, Unusable

__all__ = ["Document", "ReadOptions", "Reject", "parse_date", "read_documents"]

# When so many records open a file and none has the text field, the field's name is what is wrong.
_RECORDS_TO_FIND_TEXT = 1000


def read_documents(
    stream: BinaryIO,
    source: str,
    options: ReadOptions,
    on_encoding: Callable[[str], None] = lambda encoding: None,
) -> Iterator[Document | Reject]:
    """Reads the file called `source` from its bytes as stored, and leaves `stream` open.

    A broken record is a Reject, and reading goes on. A damaged or unsupported file ends with one.
    A file without the text field raises UserError, before any Document. `on_encoding` is called
    once for a file that is decoded.
    """
    line, has_text, lacking, names = 0, False, 0, dict[str, None]()
    try:
        file = InputFile(stream, source, options, on_encoding)
        for row in read_rows(file):
            line = row.line
            if not has_text and isinstance(row.fields, dict):
                has_text = find_field(row.fields, options.text_field) is not None
                names |= dict.fromkeys(list(row.fields)[:50])
                lacking += not has_text
                if lacking == _RECORDS_TO_FIND_TEXT:
                    break
            try:
                yield to_document(row, file)
            except Unusable as fault:
                yield _reject(source, line, fault, row.raw)
    except Unusable as fault:
        yield _reject(source, line + 1, fault, "")
    if lacking and not has_text:
        raise no_text_field(file, names)


def _reject(source: str, line: int, fault: Unusable, raw: str) -> Reject:
    detail, raw = fault.detail.translate(SHOW_BAD_BYTES), raw.translate(SHOW_BAD_BYTES)
    return Reject(source, line, fault.reason.value, detail, raw)
