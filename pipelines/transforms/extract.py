"""The stages in a row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import apache_beam as beam

from ceevent_core import DEFAULT_MODEL
from ceevent_pipelines.models import ModelRef
from ceevent_pipelines.selection import EVERYTHING, Selection
from ceevent_pipelines.transforms.records import BatchRecords, UnbatchRows
from ceevent_pipelines.transforms.stages import (
    AssembleEvents,
    GroupByDocument,
    ParseDocuments,
    ScoreMentions,
    SolveConstraints,
    SplitDocuments,
    as_reference,
)


class ExtractBatches(beam.PTransform):
    """Batches of documents to the same batches with their events.

    With `spread`, the pieces of a long document are scored on several workers. Without it nothing
    is shuffled, which suits a pipeline that runs in one process.
    """

    def __init__(
        self,
        model: str | ModelRef = DEFAULT_MODEL,
        selection: Selection = EVERYTHING,
        *,
        spread: bool = True,
    ) -> None:
        super().__init__()
        self._model, self._spread = as_reference(model), spread
        self._selection = selection.among(self._model.types)

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        model, parsed = self._model, batches | ParseDocuments()
        whole, pieces = parsed | SplitDocuments() if self._spread else (parsed, None)
        short = whole | ScoreMentions(model) | SolveConstraints(model)
        short |= AssembleEvents(model, self._selection)
        if pieces is None:
            return short
        long = (
            pieces
            | "SpreadPieces" >> beam.Reshuffle()
            | "ScorePieces" >> ScoreMentions(model)
            | GroupByDocument()
            | "SolveLong" >> SolveConstraints(model)
            | "AssembleLong" >> AssembleEvents(model, self._selection)
        )
        return (short, long) | beam.Flatten()


class Tables(NamedTuple):
    """Collections of dicts, with the columns of the output tables."""

    events: beam.PCollection
    documents: beam.PCollection
    rejects: beam.PCollection


class ExtractEvents(beam.PTransform):
    """Dicts with `text`, and optionally `id` and `date`, to Tables.

        tables = pipeline | beam.Create([{"text": "昨天发生地震。"}]) | ExtractEvents("news")
        tables.events | beam.Map(print)

    `model` is a bundled model's name, or a folder that the workers can read.
    """

    def __init__(
        self,
        model: str = DEFAULT_MODEL,
        *,
        text_field: str = "text",
        id_field: str = "id",
        date_field: str = "date",
        keep: Sequence[str] = (),
        types: Sequence[str] = (),
        min_confidence: float = 0.0,
    ) -> None:
        super().__init__()
        if isinstance(keep, str) or isinstance(types, str):
            raise TypeError("keep and types each take a list of names, not one string")
        self._batch = BatchRecords(text_field, id_field, date_field, keep)
        self._extract = ExtractBatches(model, Selection(types, min_confidence))

    def expand(self, records: beam.PCollection) -> Any:  # Beam warns about `Tables` here
        batches = records | self._batch | self._extract
        return Tables(*(batches | table.title() >> UnbatchRows(table) for table in Tables._fields))
