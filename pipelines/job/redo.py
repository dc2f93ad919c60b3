"""Reads a part of the output back as batches, to extract its events again."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from ceevent_core.arrays import cut
from ceevent_pipelines.batch import BATCH_CHARACTERS, MODEL_ERROR, Batch
from ceevent_pipelines.job.receipt import Label, Receipt
from ceevent_pipelines.job.settings import Run
from ceevent_pipelines.output.parts import part_file, read_rows
from ceevent_schemas.tables import REJECTS, conform, schema_of


def batches_of_part(part: str, run: Run) -> Iterator[Batch]:
    """Nothing if the user has deleted the part's documents; its events then stay as they are."""
    documents = read_rows(f"{run.output}/{part_file('documents', part)}")
    if not documents:
        return
    documents = conform(documents, schema_of("documents", run.kept_columns))
    rejects = read_rows(f"{run.output}/{part_file('rejects', part)}") or REJECTS.empty_table()
    rejects = rejects.filter(pc.not_equal(rejects["reason"], MODEL_ERROR))

    lengths = pc.utf8_length(documents["text"]).to_numpy()
    groups = cut(np.arange(len(documents)), lengths, BATCH_CHARACTERS)
    for position, rows in enumerate(groups[:-1]):
        yield Batch(documents.take(rows), REJECTS.empty_table(), label=Label(part, position))
    label = Label(part, len(groups) - 1, Receipt(part, is_redo=True))
    yield Batch(documents.take(groups[-1]), rejects, label=label)
