"""Local and global discrimination (section 4.3) acts in training only.

A pseudo trigger that looks like the true ones is likely to be one that nobody labelled, so the
identifier does not learn from it.
"""

from pathlib import Path
from typing import ClassVar

import numpy as np

from ceevent_core.arrays import Array, ranges, sigmoid
from ceevent_core.batch import Batch
from ceevent_core.linear import hashed
from ceevent_core.mentions import Spans
from ceevent_core.scorers.maxent import Determiner, templates
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology


def local_similarity(batch: Batch, spans: Spans, true: Spans) -> Array:
    """Equation 14: the highest cosine with a true mention of the same word."""
    word, true_word = (batch.parsed.hashes(each.start, each.end) for each in (spans, true))
    order = true_word.argsort()
    ordered = true_word[order]
    span, other = ranges(ordered.searchsorted(word), ordered.searchsorted(word, "right"))
    ours, theirs = hashed(templates(batch, spans)), hashed(templates(batch, true[order]))
    # Every mention has one feature of each template, so the cosine is the share that agree.
    cosine = sum(a[span] == b[other] for a, b in zip(ours, theirs, strict=True)) / len(ours)
    highest = np.zeros(len(spans))
    np.maximum.at(highest, span, cosine)
    return highest


class Discrimination:
    SETTINGS: ClassVar = {"global_share": (0.75, 0.25), "least_discrimination": (0.1, 0.25)}

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        pass

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        pass

    def keep(self, batch: Batch, candidates: Spans) -> Array:
        return np.ones(len(candidates), bool)

    def keep_for_training(self, lesson: Lesson) -> Array:
        batch, candidates = lesson.batch, lesson.candidates
        alpha, least = lesson.settings(type(self))
        local = local_similarity(batch, candidates, lesson.examples.labels.triggers)
        determiner = Determiner(lesson.trained("determiner"), lesson.ontology)
        global_ = sigmoid(determiner.score(batch, candidates).max(axis=1))  # equation 15
        return 1 - (alpha * global_ + (1 - alpha) * local) >= least  # equation 16
