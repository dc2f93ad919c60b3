"""The Parquet files of a folder: `TABLE/PART.parquet`."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from ceevent_pipelines.storage import store_of


def part_file(table: str, part: str) -> str:
    return f"{table}/{part}.parquet"


def write_rows(path: str, rows: pa.Table) -> None:
    data = pa.BufferOutputStream()
    pq.write_table(rows, data, compression="zstd", use_dictionary=False)
    store_of(path).write(path, data.getvalue().to_pybytes())


def read_rows(path: str, columns: Sequence[str] | None = None) -> pa.Table | None:
    """None where the part has no rows in this table, or the user has deleted them."""
    store = store_of(path)
    if not store.exists(path):
        return None
    with store.open(path) as stream:
        try:
            return pq.ParquetFile(stream).read(columns, use_threads=False)
        except pa.ArrowInvalid as error:
            raise OSError(f"{path} is damaged; restore it from a backup") from error
