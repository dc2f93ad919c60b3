"""CSV that Excel opens as it was meant."""

import codecs
from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ceevent_core.errors import UserError

MOST_ROWS = 1_048_575  # Excel cuts a longer file short
_FORMULA = "[-=+@＝＋－＠#']"  # the apostrophe too, so that one can always be taken off
_VALUE = r"true|false|[\pN\pP\pS\s]*\pN[\pN\pP\pS\se年月日时分秒]*"  # such as 007, 1e5 or 3月8日
_NOT_TEXT = rf"(?i)^([\s\pZ]*(?:{_FORMULA}|(?:{_VALUE})$))"


def write_csv(tables: Iterable[pa.Table], file: BinaryIO) -> int:
    """Returns the number of rows. An apostrophe keeps text from becoming a formula or a value."""
    file.write(codecs.BOM_UTF8)  # tells Excel the encoding
    count = 0
    for index, rows in enumerate(tables):
        if (count := count + len(rows)) > MOST_ROWS:
            raise UserError(
                f"there are more than {MOST_ROWS:,} rows, which is all that Excel opens; "
                "narrow them with --types or --min-confidence, or use --format jsonl"
            )
        names = _as_text(pa.array(rows.column_names)).to_pylist()
        cells = pa.table([_as_text(column) for column in rows.columns], names)
        csv.write_csv(cells, file, csv.WriteOptions(include_header=not index))
    return count


def _as_text(column: pa.Array) -> pa.Array:
    is_text = column.type == pa.string()
    return pc.replace_substring_regex(column, _NOT_TEXT, r"'\1") if is_text else column
