"""Between a user's dicts and the batches that the stages work on."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import apache_beam as beam

from ceevent_pipelines.batch import BATCH_CHARACTERS, Batch, Keyed, fingerprint, to_batch, weight
from ceevent_pipelines.readers import Document, ReadOptions, Reject
from ceevent_pipelines.readers.fields import to_document
from ceevent_pipelines.readers.input_file import InputFile
from ceevent_pipelines.readers.records import Reason, Row, Unusable
from ceevent_schemas.tables import kept_column


class BatchRecords(beam.PTransform):
    """Dicts to batches. Fields are read as in a file, and a bad record becomes a reject."""

    def __init__(
        self,
        text_field: str = "text",
        id_field: str = "id",
        date_field: str = "date",
        keep: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._options = ReadOptions(text_field, id_field, date_field, keep=tuple(keep))

    def expand(self, records: beam.PCollection) -> beam.PCollection:
        columns = list(dict.fromkeys(map(kept_column, self._options.keep)))
        return (
            records
            | beam.ParDo(_ReadFields(self._options))
            | beam.BatchElements(BATCH_CHARACTERS, BATCH_CHARACTERS, element_size_fn=_size)
            | beam.Map(to_batch, kept_columns=columns)
        )


class UnbatchRows(beam.PTransform):
    """Batches to a dict for each row of one table: "events", "documents" or "rejects"."""

    def __init__(self, table: str) -> None:
        super().__init__()
        self._table = table

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return batches | beam.FlatMap(_rows, self._table)


class _ReadFields(beam.DoFn):
    def __init__(self, options: ReadOptions) -> None:
        self._options = options

    def setup(self) -> None:
        self._no_file = InputFile(io.BytesIO(), "", self._options, lambda encoding: None)

    def process(self, fields: Any) -> Iterator[Keyed]:
        record: Document | Reject
        try:
            if not isinstance(fields, Mapping):
                raise Unusable(Reason.BAD_ROW, f"expected a dict, found {type(fields).__name__}")
            record = to_document(Row(0, "", dict(fields)), self._no_file)
        except Unusable as fault:
            record = Reject("", 0, fault.reason.value, fault.detail, repr(fields))
        yield Keyed(fingerprint(record), record)


def _size(row: Keyed) -> int:
    return weight(row.record)


def _rows(batch: Batch, table: str) -> list[dict[str, Any]]:
    return batch.tables[table].to_pylist()
