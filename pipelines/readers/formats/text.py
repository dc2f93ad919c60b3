"""Plain text: the file is one document, and its name is the id."""

from collections.abc import Iterator

from ceevent_core.decoding import BOM
from ceevent_pipelines.readers import limits
from ceevent_pipelines.readers.input_file import InputFile
from ceevent_pipelines.readers.records import Row


def read(file: InputFile) -> Iterator[Row]:
    # Enough to pass the limit, BOM or not.
    text = file.text().read(limits.DOCUMENT_CHARACTERS + 2).removeprefix(BOM)
    yield Row(1, text, {file.options.id_field: file.stem, file.options.text_field: text})
