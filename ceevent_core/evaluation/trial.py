"""Labelled documents that are analysed once, and then put to one model after another."""

from collections.abc import Sequence

from ceevent_core.batch import Batch
from ceevent_core.corpora.labelled import Labelled
from ceevent_core.evaluation.scores import Scores
from ceevent_core.mentions import Mentions
from ceevent_core.model import Model
from ceevent_core.records import Event
from ceevent_core.text import parse


class Trial:
    def __init__(self, documents: Sequence[Labelled], batch: Batch | None = None) -> None:
        self._texts, self.gold = [d.text for d in documents], [d.events for d in documents]
        self.batch = batch or Batch(parse(self._texts))

    def events(self, model: Model, chosen: Mentions) -> list[list[Event]]:
        columns = model.assemble([(self.batch.parsed, chosen)], self._texts)
        return columns.by_document(len(self._texts))

    def scores(self, model: Model, mentions: Mentions | None = None) -> Scores:
        """Solves and assembles `mentions`, which by default are the model's own."""
        chosen = model.solve(self.batch.parsed, mentions or model.score_batch(self.batch))
        return Scores(self.gold, self.events(model, chosen))
