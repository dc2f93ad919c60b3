"""A model's columns as rows of the tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ceevent_core.errors import UserError
from ceevent_core.records import EventColumns
from ceevent_pipelines.batch import MODEL_ERROR, Batch
from ceevent_pipelines.selection import Selection
from ceevent_schemas.tables import ARGUMENT, DOCUMENTS, EVENTS, REJECTS, schema_of

if TYPE_CHECKING:
    from ceevent_core.model import Model

# No document is to blame for these, so they fail the job.
MACHINE_FAULTS = (MemoryError, OSError, ImportError, UserError)


def with_events(batch: Batch, found: EventColumns, model_id: str, selection: Selection) -> Batch:
    documents, wanted = batch.documents, selection.mask(found.type, found.confidence)
    counts = np.bincount(found.document[wanted], minlength=len(documents))
    events = _event_rows(found, documents, model_id)
    events = events if wanted.all() else events.filter(wanted)
    return replace(batch, documents=_counted(documents, counts), events=events)


def with_events_one_by_one(batch: Batch, model: "Model", selection: Selection) -> Batch:
    """A document that raises keeps its row, with no `event_count`, so that --redo can try again."""
    found, rejects = [model.extract_columns([])], []
    for index, row in enumerate(batch.documents.to_pylist()):
        try:
            alone = model.extract_columns([row["text"]], [row["doc_date"]])
            found.append(replace(alone, document=alone.document + index))
        except MACHINE_FAULTS:
            raise
        except Exception as error:
            fault = {"reason": MODEL_ERROR, "detail": repr(error), "raw": row["text"]}
            rejects.append(row | fault | {"reject_key": f"{row['doc_key']}-model", "index": index})
    done = with_events(batch, EventColumns.concat(found), model.id, selection)
    counts = done.documents["event_count"].to_pylist()
    for reject in rejects:
        counts[reject["index"]] = None
    return replace(
        done,
        documents=_counted(done.documents, counts),
        rejects=pa.concat_tables([batch.rejects, pa.Table.from_pylist(rejects, REJECTS)]),
    )


def _counted(documents: pa.Table, counts: Sequence[int | None] | np.ndarray) -> pa.Table:
    index = DOCUMENTS.get_field_index("event_count")
    return documents.set_column(index, DOCUMENTS[index], pa.array(counts, pa.int32()))


def _event_rows(found: EventColumns, documents: pa.Table, model_id: str) -> pa.Table:
    schema = schema_of("events", documents.column_names[len(DOCUMENTS) :])
    inherited = [name for name in schema.names if name in documents.column_names]
    owners = documents.select(inherited).take(found.document)
    # Two events can share their span and type, so their order in the document tells them apart.
    ordinals = np.arange(len(found)) - found.document.searchsorted(found.document)

    def numbered(mark: str, numbers: np.ndarray) -> pa.Array:
        return pc.binary_join_element_wise(owners["doc_key"], pc.cast(numbers, pa.string()), mark)

    arguments = pa.StructArray.from_arrays(
        [pa.array(getattr(found, f"argument_{field.name}"), field.type) for field in ARGUMENT],
        fields=list(ARGUMENT),
    )
    columns = {
        **{name: column for name, column in vars(found).items() if name in EVENTS.names},
        **{name: owners[name] for name in inherited},
        "event_id": numbered("-", ordinals),
        "group_id": numbered("-g", found.group_id),
        "arguments": pa.ListArray.from_arrays(found.argument_offsets, arguments),
        "model": pa.repeat(model_id, len(found)),
    }
    return pa.Table.from_pydict(columns, schema)
