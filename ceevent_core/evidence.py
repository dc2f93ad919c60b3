"""The first half of the score stage: candidates, filters and scorers, weighed into choices."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.ilp import most_reward
from ceevent_core.mentions import Choices, Spans
from ceevent_core.parts import Filter, Source
from ceevent_core.recipes import Recipe


@dataclass(frozen=True)
class Evidence:
    candidates: Spans
    tagged: Array  # whether the CRF takes each for a trigger
    scores: dict[str, Array]

    @classmethod
    def gather(cls, batch: Batch, recipe: Recipe, parts: Mapping[str, Any]) -> "Evidence":
        sources: list[Source] = [parts[name] for name in recipe.candidates]
        filters: list[Filter] = [parts[name] for name in recipe.filters]
        candidates = Spans.concat([source.propose(batch) for source in sources]).distinct()
        for each in filters:
            candidates = candidates[each.keep(batch, candidates)]
        scores = {name: parts[name].score(batch, candidates) for name in recipe.scorers}
        tagged = scores["crf"][:, 0] > 0 if "crf" in scores else np.zeros(len(candidates), bool)
        return cls(candidates, tagged, scores)

    def weigh(self, recipe: Recipe, types: int) -> tuple[Choices, Array]:
        """The solver's choices, and a mask of those that it could pick.

        A choice's log-odds are what equation 5 saves by taking it: the cost of "no" less that of
        "yes" (equations 1 to 4), summed over the scorers. Every candidate keeps its best type, even
        a hopeless one, since C3 counts it against the other mentions of its word.
        """
        log_odds = np.full((len(self.candidates), types), recipe.bias, np.float64)
        for name, weight in recipe.scorers.items():
            # A weight is a scorer's say in whether there is an event. Its say in the type is full.
            scores = self.scores[name]
            log_odds += scores + (weight - 1) * scores.max(axis=1, keepdims=True)
        possible = log_odds + most_reward(recipe.constraints, self.tagged, types)[:, None] >= 0
        kept = possible.copy()
        kept[np.arange(len(kept)), log_odds.argmax(axis=1)] = True
        row, type_ = np.nonzero(kept)
        spans = self.candidates[row]
        choices = Choices(spans.start, spans.end, type_, log_odds[row, type_], self.tagged[row])
        return choices, possible[row, type_]
