"""The character CRF of Li et al., section 3.2.

crfsuite trains it. Its weights are then applied to whole batches as arrays, which is many times
faster than crfsuite's tagger and gives every span a probability.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ceevent_core.arrays import Array, logit, lookup, ranges
from ceevent_core.batch import Batch
from ceevent_core.linear import mixed
from ceevent_core.mentions import Spans
from ceevent_core.text import Parsed
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE = "crf.npz"
TAGS = "BIO"
BEGIN, INSIDE, OUTSIDE = range(3)
LONGEST = 12
FLOOR = 0.02  # the least probability of a candidate


def features(parsed: Parsed) -> Array:
    """The paper's ten: five characters, two bigrams and three trigrams around each character."""
    a, b, c, d, e = (parsed.beside(np.arange(len(parsed)), step) for step in range(-2, 3))
    return mixed([(a,), (b,), (c,), (d,), (e,), (b, c), (c, d), (a, b, c), (b, c, d), (c, d, e)])


@dataclass(frozen=True)
class Chances:
    """Probabilities by position, given the whole sentence."""

    begin: Array  # that a trigger begins here
    go_on: Array  # by tag: that the next character is inside the same trigger

    def of(self, spans: Spans) -> Array:
        """That each span is exactly a trigger."""
        span, at = ranges(spans.start, spans.end)
        go_on = self.go_on[at, np.where(at == spans.start[span], BEGIN, INSIDE)]
        chance = self.begin[spans.start]
        np.multiply.at(chance, span, np.where(at + 1 < spans.end[span], go_on, 1 - go_on))
        return chance


class CharacterCrf:
    """A source of candidates, and a scorer. C6 holds for the spans above even odds."""

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        with np.load(folder / FILE) as saved:
            self._features = saved["features"]
            self._weights = np.vstack([saved["weights"], np.zeros(len(TAGS))])
            self._transitions = np.exp(saved["transitions"])

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        import pycrfsuite

        parsed, triggers = lesson.examples.parsed, lesson.examples.labels.triggers
        tags = ["O"] * len(parsed)
        for start, end in zip(triggers.start, triggers.end, strict=True):
            tags[start:end] = "B" + "I" * (end - start - 1)
        names = features(parsed).T
        trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
        for start, end in pairwise(parsed.bounds):
            trainer.append([[*map(str, row)] for row in names[start:end].tolist()], tags[start:end])
        trainer.set_params(
            {"c1": 0.05, "c2": 0.05, "max_iterations": 60, "feature.possible_transitions": True}
        )
        with TemporaryDirectory() as work:
            trainer.train(f"{work}/crf")
            with tagger.open(f"{work}/crf"):
                learned = tagger.info()

        numbers = np.array([int(name) for name, _ in learned.state_features], np.uint64)
        used, row = np.unique(numbers, return_inverse=True)
        weights = np.zeros((len(used), len(TAGS)), np.float32)
        columns = [TAGS.index(tag) for _, tag in learned.state_features]
        weights[row, columns] = list(learned.state_features.values())
        transitions = [
            [learned.transitions.get((a, b), 0) if b in learned.labels else -50 for b in TAGS]
            for a in TAGS
        ]
        np.savez_compressed(folder / FILE, features=used, weights=weights, transitions=transitions)

    def propose(self, batch: Batch) -> Spans:
        chances = batch.once(self._forward_backward)
        start = np.flatnonzero(chances.begin >= FLOOR)
        limit = batch.parsed.bounds[batch.parsed.sentence[start] + 1]
        row, end = ranges(start + 1, np.minimum(start + LONGEST, limit) + 1)
        spans = Spans(start[row], end)
        return spans[chances.of(spans) >= FLOOR]

    def score(self, batch: Batch, candidates: Spans) -> Array:
        return logit(batch.once(self._forward_backward).of(candidates))[:, None]

    def _forward_backward(self, parsed: Parsed) -> Chances:
        """Steps through all sentences at once: backward, and then forward by conditionals."""
        scores = sum(self._weights[lookup(self._features, row)] for row in features(parsed))
        ahead = np.exp(scores)  # by tag: the weight of the sentence from here on
        order = np.argsort(-parsed.length)
        start, length = parsed.bounds[order], parsed.length[order]
        steps = np.arange(1, length.max(initial=0))
        later = [start[:n] + i for i, n in zip(steps, (-length).searchsorted(-steps), strict=True)]
        following = np.zeros((len(parsed), len(TAGS), len(TAGS)))  # the next tag, given this one
        for at in reversed(later):
            joint = self._transitions * ahead[at, None]
            total = joint.sum(axis=2)
            following[at - 1] = joint / total[:, :, None]
            ahead[at - 1] *= total / total.sum(axis=1, keepdims=True)
        marginal = ahead / ahead.sum(axis=1, keepdims=True)
        for at in later:
            marginal[at] = (marginal[at - 1, :, None] * following[at - 1]).sum(axis=1)
        return Chances(marginal[:, BEGIN], following[:, :, INSIDE])
