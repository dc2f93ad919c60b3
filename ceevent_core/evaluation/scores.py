"""The measures of Li et al., section 5.1: micro-averaged, on exact spans."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.records import Event

MEASURES = {
    "TI": "trigger position",
    "TC": "trigger position and type",
    "AI": "argument position and event type",
    "AC": "those and the role",
    "AC+T": "those and the right trigger",
}
RESAMPLES = 1000


class Counts(NamedTuple):
    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.predicted + self.gold, 1)


def claims(events: Iterable[Event]) -> dict[str, set[tuple]]:
    """What a document's events assert under each measure."""
    found: dict[str, set[tuple]] = {measure: set() for measure in MEASURES}
    for event in events:
        found["TI"].add((event.start, event.end))
        found["TC"].add((event.start, event.end, event.type))
        for role, _, start, end, _ in event.arguments:
            found["AI"].add((start, end, event.type))
            found["AC"].add((start, end, event.type, role))
            found["AC+T"].add((start, end, event.type, role, event.start, event.end))
    return found


class Scores:
    """Takes one list of events for each document."""

    def __init__(
        self, gold: Iterable[Iterable[Event]], predicted: Iterable[Iterable[Event]]
    ) -> None:
        documents = [(claims(g), claims(p)) for g, p in zip(gold, predicted, strict=True)]
        self._counts: dict[str, Array] = {
            m: np.array([(len(g[m] & p[m]), len(p[m]), len(g[m])) for g, p in documents]).reshape(
                -1, 3
            )
            for m in MEASURES
        }

    def __getitem__(self, measure: str) -> Counts:
        return Counts(*self._counts[measure].sum(axis=0).tolist())

    def interval(self, measure: str) -> Sequence[float]:
        """The 95% bootstrap interval of F1, over documents."""
        counts, random = self._counts[measure], np.random.default_rng(0)
        # Most documents have the same few counts, so drawing how often each occurs is enough.
        kinds, times = np.unique(counts, axis=0, return_counts=True)
        drawn = random.multinomial(len(counts), times / len(counts), RESAMPLES) @ kinds
        resampled = [Counts(*row).f1 for row in drawn.tolist()]
        return np.percentile(resampled, [2.5, 97.5]).tolist()

    def to_dict(self) -> dict[str, dict[str, Any]]:
        return {
            measure: {
                "precision": round(counts.precision, 2),
                "recall": round(counts.recall, 2),
                "f1": round(counts.f1, 2),
                "interval": [round(edge, 2) for edge in self.interval(measure)],
                **counts._asdict(),
            }
            for measure in MEASURES
            for counts in [self[measure]]
        }


def by_type(
    gold: Sequence[Sequence[Event]], predicted: Sequence[Sequence[Event]]
) -> dict[str, Scores]:
    """The scores of each type's events alone, the most frequent type first."""

    def only(type_: str, documents: Sequence[Sequence[Event]]) -> list[list[Event]]:
        return [[event for event in events if event.type == type_] for events in documents]

    types = Counter(event.type for events in gold for event in events)
    types.update({event.type: 0 for events in predicted for event in events})
    return {t: Scores(only(t, gold), only(t, predicted)) for t, _ in types.most_common()}


def are_right(gold: Iterable[Sequence[Event]], found: Iterable[Sequence[Event]]) -> list[bool]:
    """For each event found, whether its position and type are labelled: what `confidence` means."""
    return [
        (event.start, event.end, event.type) in truth
        for truth, events in zip((claims(own)["TC"] for own in gold), found, strict=True)
        for event in events
    ]


def calibration_error(gold: Iterable[Sequence[Event]], found: Iterable[Sequence[Event]]) -> float:
    """The mean gap between confidence and precision, over ten bins of equal width."""
    found = list(found)
    confidence = np.array([event.confidence for events in found for event in events])
    gaps = np.bincount(
        (confidence * 10).clip(0, 9).astype(int), confidence - are_right(gold, found)
    )
    return float(abs(gaps).sum() / max(1, len(confidence)))
