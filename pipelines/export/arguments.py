"""The events table, flattened to one row for each argument."""

from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ceevent_core.arrays import ranges
from ceevent_pipelines.output.results import Results
from ceevent_schemas.tables import ARGUMENT


def argument_rows(results: Results, keys: Collection[str] | None = None) -> Iterator[pa.Table]:
    """A table for each part. An event with no argument has one row, so that it can be counted."""
    for _, events in results.events():
        if keys is not None:
            events = events.filter(pc.is_in(events["doc_key"], pa.array(keys, pa.string())))
        arguments = events["arguments"].combine_chunks()
        count = arguments.value_lengths().to_numpy()
        first = count.cumsum() - count
        event, argument = ranges(first, first + np.maximum(count, 1))
        fillers = arguments.flatten().take(pa.array(argument, mask=count[event] == 0))
        rows = events.drop_columns("arguments").take(event)
        for field, column in zip(ARGUMENT, fillers.flatten(), strict=True):
            rows = rows.append_column(f"argument_{field.name}", column)
        yield pa.table([_rounded(column) for column in rows.columns], rows.column_names)


def _rounded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A float32 would print as 0.8999999761."""
    return pc.round(column.cast(pa.float64()), 4) if column.type == pa.float32() else column
