"""A wave's last step: writes each part, and then its receipt, into the staging folder."""

from collections.abc import Iterable, Iterator

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from ceevent_pipelines.batch import MODEL_ERROR, Batch
from ceevent_pipelines.job.publish import receipt_file
from ceevent_pipelines.job.receipt import Tally
from ceevent_pipelines.output.parts import part_file, write_rows
from ceevent_pipelines.storage import store_of
from ceevent_schemas.tables import TABLES


class WriteParts(beam.PTransform):
    """The reader has named each batch's part, so a retry writes the same files again.

    `in_order` spares the shuffle where one process sees all the batches, in their order.
    """

    def __init__(self, folder: str, *, in_order: bool = False) -> None:
        super().__init__()
        self._folder, self._in_order = folder, in_order

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        if self._in_order:
            parts = batches | beam.ParDo(_Gather())
        else:
            parts = batches | beam.Map(_by_part) | beam.GroupByKey()
        return parts | beam.Map(_write, self._folder)


class _Gather(beam.DoFn):
    def start_bundle(self) -> None:
        self._batches: list[Batch] = []

    def process(self, batch: Batch) -> Iterator[tuple[str, list[Batch]]]:
        self._batches.append(batch)
        if batch.label.receipt:
            yield batch.label.part, self._batches
            self._batches = []


def _by_part(batch: Batch) -> tuple[str, Batch]:
    return batch.label.part, batch


def _write(keyed: tuple[str, Iterable[Batch]], folder: str) -> None:
    part, group = keyed
    batches = sorted(group, key=lambda batch: batch.label.position)
    receipt = batches[-1].label.receipt
    if not receipt or batches[-1].label.position != len(batches) - 1:
        raise RuntimeError(f"the runner lost or repeated a batch of {part}")
    tables = {name: pa.concat_tables(batch.tables[name] for batch in batches) for name in TABLES}
    receipt.tables = [name for name, rows in tables.items() if len(rows)]
    rejects = tables["rejects"]
    if receipt.is_redo:  # the reader's rejects were counted by the run that read them
        rejects = rejects.filter(pc.equal(rejects["reason"], MODEL_ERROR))
    receipt.tally.add(_count(tables["events"], tables["documents"], rejects))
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
    tally.events_by_status.update(_value_counts(events["status"]))
    groups = events.group_by(["group_id", "status"], use_threads=False).aggregate([])
    tally.groups_by_status.update(_value_counts(groups["status"]))
    tally.totals.update(groups=len(groups), dated=len(events) - events["event_date"].null_count)
    tally.rejects_by_reason.update(_value_counts(rejects["reason"]))
    for name in documents.column_names:
        tally.values_by_column[name] = len(documents) - documents[name].null_count
    return tally


def _value_counts(column: pa.ChunkedArray) -> dict[str, int]:
    return {row["values"]: row["counts"] for row in column.value_counts().to_pylist()}
