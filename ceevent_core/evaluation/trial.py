"""Labelled documents that are analysed once, and then put to one model after another."""

from collections.abc import Sequence

from ceevent_core.batch import Batch
from ceevent_core.corpora.labelled import Labelled
from ceevent_core.evaluation.scores import Scores
from ceevent_core.mentions import Mentions
from ceevent_core.model import Model
from ceevent_core.text import parse


class Trial:
    def __init__(self, documents: Sequence[Labelled], batch: Batch | None = None) -> None:
        self.documents, self._texts = documents, [document.text for document in documents]
        self.batch = batch or Batch(parse(self._texts))

    def scores(self, model: Model, mentions: Mentions | None = None) -> Scores:
        """Solves and assembles `mentions`, which by default are the model's own."""
        parsed = self.batch.parsed
        chosen = model.solve(parsed, mentions or model.score_batch(self.batch))
        events = model.assemble([(parsed, chosen)], self._texts).by_document(len(self._texts))
        return Scores([document.events for document in self.documents], events)
