"""Parquet, a few rows at a time and only the columns that are asked for."""

import json
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ceevent_pipelines.readers import limits
from ceevent_pipelines.readers.fields import find_field, no_text_field
from ceevent_pipelines.readers.input_file import MARK_BAD_BYTES, InputFile
from ceevent_pipelines.readers.records import Reason, Row, Unusable

MAGIC = b"PAR1"
_BATCH_ROWS = 16  # each may be as large as a document can be


def read(file: InputFile) -> Iterator[Row]:
    file.encoding = "utf-8"  # by the format's definition
    with TemporaryFile() as copy:
        # The index is at the end. A local copy spares the stream from seeking, and tells a
        # damaged file from a failing network: pyarrow reports both as OSError.
        copy.writelines(file.blocks)
        try:
            yield from _rows(copy, file)
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            detail = f"the Parquet file is cut short or damaged ({str(error).strip()})"
            raise Unusable(Reason.DAMAGED_FILE, detail) from error


def _rows(copy: BinaryIO, file: InputFile) -> Iterator[Row]:
    size, inflated, number = copy.tell(), 0, 0
    table = pq.ParquetFile(copy, buffer_size=1 << 20, pre_buffer=False)
    names = table.schema_arrow.names
    if not table.metadata.num_rows:
        return
    if find_field(names, file.options.text_field) is None:
        raise no_text_field(file, names)
    wanted = {find_field(names, field) for field in file.options.fields}
    columns = [name for name in names if name in wanted]
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    limits.check_inflation(size, sum(group.total_byte_size for group in groups))
    for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
        inflated += batch.nbytes  # a dictionary can inflate, too
        limits.check_inflation(size, inflated)
        for values in zip(*(_values(column, file) for column in batch.columns), strict=True):
            number += 1
            record = dict(zip(batch.schema.names, values, strict=True))
            yield Row(number, json.dumps(record, ensure_ascii=False, default=str), record)


def _values(column: pa.Array, file: InputFile) -> list[Any]:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    elif pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        column = column.cast(pa.large_binary())  # so that bad bytes cost one row, not the batch
    return [
        value.decode("utf-8", MARK_BAD_BYTES) if isinstance(value, bytes) else value
        for value in column.to_pylist()
    ]
