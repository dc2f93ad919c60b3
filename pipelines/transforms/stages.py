"""parse -> score -> group by document -> solve -> assemble, on batches."""

import logging
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from ceevent_core.text import parse
from ceevent_pipelines.batch import BATCH_CHARACTERS, Batch
from ceevent_pipelines.models import ModelRef
from ceevent_pipelines.selection import EVERYTHING, Selection
from ceevent_pipelines.transforms.coder import BatchCoder
from ceevent_pipelines.transforms.rows import MACHINE_FAULTS, with_events, with_events_one_by_one

if TYPE_CHECKING:
    from ceevent_core.model import Model


@dataclass(frozen=True, slots=True)
class Work:
    """A batch on its way, or one piece of a batch that holds a long document.

    The first piece carries the batch. After an error `parsed` is empty, and `AssembleEvents`
    tries each document alone.
    """

    batch: Batch | None
    parsed: list[Any] = field(default_factory=list)
    mentions: list[Any] = field(default_factory=list)
    group: str = field(default_factory=lambda: uuid.uuid4().hex)
    position: int = 0

    @property
    def nbytes(self) -> int:
        return self.batch.nbytes if self.batch else BATCH_CHARACTERS


beam.coders.registry.register_coder(Batch, BatchCoder)
beam.coders.registry.register_coder(Work, BatchCoder)


def as_reference(model: str | ModelRef) -> ModelRef:
    return model if isinstance(model, ModelRef) else ModelRef.find(str(model))


class _ModelStage(beam.PTransform):
    def __init__(self, model: str | ModelRef) -> None:
        super().__init__()
        self._model = as_reference(model)


class ParseDocuments(beam.PTransform):
    """Normalizes the text, and cuts it into sentences and discourses."""

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return batches | beam.Map(_parse)


class SplitDocuments(beam.PTransform):
    """Gives two collections: whole batches, and the pieces of those that hold a long document."""

    def expand(self, work: beam.PCollection) -> Any:  # Beam warns about a tuple here
        split = work | beam.FlatMap(_split).with_outputs("pieces", main="whole")
        split.whole.element_type = split.pieces.element_type = Work
        return split.whole, split.pieces


class ScoreMentions(_ModelStage):
    """Finds candidate triggers, and scores their types and their arguments."""

    def expand(self, work: beam.PCollection) -> beam.PCollection:
        return work | beam.ParDo(_WithModel(_score, self._model)).with_output_types(Work)


class GroupByDocument(beam.PTransform):
    """Puts pieces together again. Documents are told apart by their place, never by their id."""

    def expand(self, pieces: beam.PCollection) -> beam.PCollection:
        keyed = pieces | beam.Map(_by_group)
        return keyed | beam.GroupByKey() | beam.MapTuple(_join)


class SolveConstraints(_ModelStage):
    """Solves the ILP of each discourse, which picks among the scored mentions."""

    def expand(self, work: beam.PCollection) -> beam.PCollection:
        return work | beam.ParDo(_WithModel(_solve, self._model)).with_output_types(Work)


class AssembleEvents(_ModelStage):
    """Gives back the batches, with their events. A document that raises gets a reject."""

    def __init__(self, model: str | ModelRef, selection: Selection = EVERYTHING) -> None:
        super().__init__(model)
        self._stage = partial(_assemble, selection=selection)

    def expand(self, work: beam.PCollection) -> beam.PCollection:
        return work | beam.ParDo(_WithModel(self._stage, self._model)).with_output_types(Batch)


class _WithModel(beam.DoFn):
    def __init__(self, stage: Callable[["Model", Work], Any], model: ModelRef) -> None:
        self._stage, self._reference = stage, model

    def setup(self) -> None:
        self._model = self._reference.load()

    def process(self, work: Work) -> Iterator[Any]:
        yield self._stage(self._model, work)


@contextmanager
def _falling_back() -> Iterator[None]:
    try:
        yield
    except MACHINE_FAULTS:
        raise
    except Exception as error:
        logging.getLogger(__name__).info("Trying a batch's documents one by one: %r", error)


def _texts(batch: Batch) -> list[str]:
    return batch.documents["text"].to_pylist()


def _parse(batch: Batch) -> Work:
    texts = _texts(batch)
    with _falling_back():
        parsed = parse(texts)
        is_long = max(map(len, texts), default=0) > 2 * BATCH_CHARACTERS
        return Work(batch, list(parsed.split(BATCH_CHARACTERS)) if is_long else [parsed])
    return Work(batch)


def _split(work: Work) -> Iterator[Any]:
    if len(work.parsed) < 2:
        yield work
        return
    for position, parsed in enumerate(work.parsed):
        piece = Work(None if position else work.batch, [parsed], [], work.group, position)
        yield beam.pvalue.TaggedOutput("pieces", piece)


def _score(model: "Model", work: Work) -> Work:
    with _falling_back():
        return replace(work, mentions=[model.score(parsed) for parsed in work.parsed])
    return replace(work, parsed=[])


def _by_group(piece: Work) -> tuple[str, Work]:
    return piece.group, piece


def _join(_: str, group: Iterable[Work]) -> Work:
    pieces = sorted(group, key=lambda piece: piece.position)
    if not all(piece.parsed for piece in pieces):
        return Work(pieces[0].batch)
    parsed = [piece.parsed[0] for piece in pieces]
    return Work(pieces[0].batch, parsed, [piece.mentions[0] for piece in pieces])


def _solve(model: "Model", work: Work) -> Work:
    with _falling_back():
        return replace(work, mentions=list(map(model.solve, work.parsed, work.mentions)))
    return Work(work.batch)


def _assemble(model: "Model", work: Work, selection: Selection) -> Batch:
    assert work.batch is not None, "pieces must pass through GroupByDocument"
    texts, batch = _texts(work.batch), None
    if work.parsed:
        with _falling_back():
            pieces = zip(work.parsed, work.mentions, strict=True)
            events = model.assemble(pieces, texts, work.batch.documents["doc_date"].to_pylist())
            batch = with_events(work.batch, events, model.id, selection)
    batch = batch or with_events_one_by_one(work.batch, model, selection)
    for table, rows in batch.tables.items():
        Metrics.counter("ceevent", table).inc(len(rows))
    Metrics.counter("ceevent", "characters").inc(sum(map(len, texts)))
    return batch
