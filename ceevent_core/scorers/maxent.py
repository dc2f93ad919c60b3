"""The maximum-entropy trigger identifier (ME_I) and type determiner (ME_D) of Li et al."""

from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.linear import Linear, Template, hashed
from ceevent_core.mentions import Spans
from ceevent_core.text.words import segment
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology


def templates(batch: Batch, spans: Spans) -> list[Template]:
    """The paper only cites its features, so these are our own."""
    parsed, words = batch.parsed, batch.once(segment)
    trigger = parsed.hashes(spans.start, spans.end)
    length = np.minimum(spans.end - spans.start, 5)
    first, last = words.at[spans.start], words.at[spans.end - 1]
    fit = words.fit(spans.start, spans.end)
    head, tail, tag = parsed.codes[spans.start], parsed.codes[spans.end - 1], words.tag[last]
    before, after = parsed.beside(spans.start, -1), parsed.beside(spans.end - 1, 1)
    left, left2, right, right2 = (
        (words.beside(words.hash, word, step), words.beside(words.tag, word, step))
        for word, step in ((first, -1), (first, -2), (last, 1), (last, 2))
    )
    clause = parsed.clause[spans.start]
    from_start = np.minimum(spans.start - parsed.clause.searchsorted(clause), 6)
    to_end = np.minimum(parsed.clause.searchsorted(clause, "right") - spans.end, 6)
    return [
        # the trigger
        (trigger,),
        (head,),
        (tail,),
        (head, length),
        (tail, length),
        (length, fit),
        (tag, fit, length),
        (trigger, fit),
        (words.hash[first], fit),
        (words.hash[last], fit),
        # its neighbours
        *[(neighbour[0], fit) for neighbour in (left, left2, right, right2)],
        *[(neighbour[1], tag, fit) for neighbour in (left, right)],
        *[(trigger, value) for value in (before, after, *left, *right)],
        (before,),
        (after,),
        (left[1], tag, right[1]),
        (left2[1], left[1], fit),
        (right[1], right2[1], fit),
        # its place in the clause
        (from_start, tag),
        (to_end, tag),
        (from_start, to_end),
        (trigger, to_end < 2),
    ]


class Identifier:
    FILE = "identifier.npz"
    FROM_CANDIDATES = True

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._model = Linear(folder / self.FILE)

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        features = hashed(templates(lesson.batch, lesson.instances))
        Linear.fit(
            folder / cls.FILE, features, lesson.is_trigger(lesson.instances), 2, strength=0.5
        )

    def score(self, batch: Batch, candidates: Spans) -> Array:
        return self._model.log_odds(hashed(templates(batch, candidates)))[:, 1:]


class Determiner:
    """Learns from true triggers only, so triggers that nobody labelled cannot mislead it."""

    FILE = "determiner.npz"

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._model = Linear(folder / self.FILE)

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        triggers = lesson.examples.labels.triggers
        features = hashed(templates(lesson.batch, triggers))
        types = len(lesson.ontology.types)
        Linear.fit(folder / cls.FILE, features, triggers.type, types, strength=1)

    def score(self, batch: Batch, candidates: Spans) -> Array:
        return self._model.log_odds(hashed(templates(batch, candidates)))
