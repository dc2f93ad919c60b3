"""A wave's pipeline after reading: extract, then write each part into the staging folder."""

from collections.abc import Iterable

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from ceevent_pipelines.batch import Batch
from ceevent_pipelines.job.publish import receipt_file
from ceevent_pipelines.job.receipt import Tally
from ceevent_pipelines.job.settings import Run
from ceevent_pipelines.output.parts import part_file, write_rows
from ceevent_pipelines.storage import store_of
from ceevent_pipelines.transforms import ExtractBatches
from ceevent_schemas.tables import TABLES


def extract_and_write(batches: beam.PCollection, run: Run, staging: str) -> None:
    _ = batches | ExtractBatches(run.model) | WriteParts(staging)


class WriteParts(beam.PTransform):
    """The reader has named each batch's part, so a retry writes the same files again."""

    def __init__(self, folder: str) -> None:
        super().__init__()
        self._folder = folder

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return (
            batches | beam.Map(_by_part) | beam.GroupByKey() | beam.MapTuple(_write, self._folder)
        )


def _by_part(batch: Batch) -> tuple[str, Batch]:
    return batch.label.part, batch


def _write(part: str, group: Iterable[Batch], folder: str) -> None:
    batches = sorted(group, key=lambda batch: batch.label.position)
    receipt = batches[-1].label.receipt
    tables = {name: pa.concat_tables(batch.tables[name] for batch in batches) for name in TABLES}
    receipt.tables = [name for name, rows in tables.items() if len(rows)]
    receipt.tally.add(_count(**tables))
    for name in receipt.tables:
        write_rows(f"{folder}/{part_file(name, part)}", tables[name])
    store_of(folder).write(f"{folder}/{receipt_file(part)}", receipt.encode())


def _count(events: pa.Table, documents: pa.Table, rejects: pa.Table) -> Tally:
    tally = Tally()
    characters = pc.sum(pc.utf8_length(documents["text"]), min_count=0).as_py()
    tally.totals.update(
        documents=len(documents), characters=characters, events=len(events), rejects=len(rejects)
    )
    tally.events_by_type.update(_value_counts(events["type"]))
    tally.rejects_by_reason.update(_value_counts(rejects["reason"]))
    for name in documents.column_names:
        tally.values_by_column[name] = len(documents) - documents[name].null_count
    return tally


def _value_counts(column: pa.ChunkedArray) -> dict[str, int]:
    return {row["values"]: row["counts"] for row in column.value_counts().to_pylist()}
