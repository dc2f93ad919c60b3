"""A network as a recipe's candidate source, scorer and role scorer, from one pass over the text."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ceevent_core.arrays import Array, logit, lookup
from ceevent_core.batch import Batch
from ceevent_core.errors import UserError
from ceevent_core.mentions import Arguments, Spans, Triggers
from ceevent_core.network.files import open_network
from ceevent_core.text import Parsed
from ceevent_schemas.ontology import Ontology

if TYPE_CHECKING:
    from ceevent_core.training.lesson import Lesson

FLOOR = 0.1  # the least probability of a candidate
BELOW_FLOOR = float(logit(np.array(FLOOR / 10)))


class NetworkScorer:
    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._reader = open_network(folder, ontology)

    @classmethod
    def train(cls, lesson: "Lesson", folder: Path) -> None:
        try:
            from ceevent_core.training.neural.train import train_network
        except ModuleNotFoundError as error:
            raise UserError(
                f"recipe {lesson.recipe.name} needs {error.name}: run `pip install '.[train]'` in "
                "ceevent's folder, or train without a network, with --recipe li2012"
            ) from None
        train_network(lesson, folder)

    def propose(self, batch: Batch) -> Spans:
        triggers, _ = batch.once(self._read)
        return Spans(triggers.start, triggers.end)

    def score(self, batch: Batch, candidates: Spans) -> Array:
        triggers, _ = batch.once(self._read)
        log_odds = np.full((len(candidates), len(self._reader.ontology.types)), BELOW_FLOOR)
        row = lookup(candidates.key, triggers.key)
        log_odds[row[row >= 0], triggers.type[row >= 0]] = triggers.log_odds[row >= 0]
        return log_odds

    def arguments(self, batch: Batch, triggers: Triggers, floor: float) -> Arguments:
        _, states = batch.once(self._read)
        return self._reader.arguments(batch.parsed, states, triggers, floor)

    def _read(self, parsed: Parsed) -> tuple[Triggers, Array]:
        return self._reader.triggers(parsed, FLOOR)
