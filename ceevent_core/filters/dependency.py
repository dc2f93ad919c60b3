"""Dependency-based inference (section 4.1) drops pseudo triggers of one character.

Each of the two Markov logic formulas has one unknown atom, so exact inference is a logistic
regression over their groundings.
"""

import json
from collections import Counter
from pathlib import Path
from typing import ClassVar

import numpy as np

from ceevent_core.arrays import Array, sigmoid
from ceevent_core.batch import Batch
from ceevent_core.linear import Linear, hashed
from ceevent_core.mentions import Spans
from ceevent_core.parts import OFF
from ceevent_core.text.links import linked
from ceevent_core.text.parser import Parser
from ceevent_core.text.words import segment
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE, WEIGHTS = "dependency-inference.json", "dependency-inference.npz"
AMBIGUOUS = 32


def groundings(batch: Batch, spans: Spans, parser: Parser) -> Array:
    words, trees = batch.once(segment), parser.trees(batch)
    word = words.at[spans.start]
    near = linked(trees, word, 3, 3, head=False)
    far = linked(trees, near.word.ravel(), 1, 1, head=False)
    reached = near.direction.ravel() > 0
    # A weight belongs to a word and its path, whichever slot they fill.
    edges = hashed([(near.of(words.hash).ravel(), near.relation.ravel())], 1)
    path = far.of(words.hash), far.relation, np.tile(near.relation.ravel(), (2, 1))
    paths = hashed([tuple((column * (far.direction > 0) * reached).ravel() for column in path)], 2)
    token = hashed([(batch.parsed.codes[spans.start], words.tag[word])])
    return np.vstack([token, edges.reshape(6, len(word)), paths.reshape(12, len(word))])


class DependencyInference:
    FROM_CANDIDATES = True
    WITHOUT: ClassVar = {"parser": OFF}
    SETTINGS: ClassVar = {"least_event_probability": (0.3, 0.1, 0.03)}

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._ambiguous, self._floor = json.loads((folder / FILE).read_bytes())
        self._model, self._parser = Linear(folder / WEIGHTS), Parser.required_by(folder)

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        assert lesson.parser
        candidates, codes = lesson.candidates, lesson.batch.parsed.codes
        single = candidates[candidates.end - candidates.start == 1]
        # The paper counts senses. With no sense inventory, the most often pseudo are the worst.
        pseudo = Counter(codes[single.start[~lesson.is_trigger(single)]].tolist())
        ambiguous = [code for code, _ in pseudo.most_common(AMBIGUOUS)]
        mentions = single[np.isin(codes[single.start], ambiguous)]
        features = groundings(lesson.batch, mentions, lesson.parser)
        Linear.fit(folder / WEIGHTS, features, lesson.is_trigger(mentions), 2, strength=1)
        (folder / FILE).write_text(json.dumps([ambiguous, *lesson.settings(cls)]))
        lesson.parser.save(folder)

    def keep(self, batch: Batch, candidates: Spans) -> Array:
        doubted = np.isin(batch.parsed.codes[candidates.start], self._ambiguous)
        doubted &= candidates.end - candidates.start == 1
        log_odds = self._model.log_odds(groundings(batch, candidates[doubted], self._parser))
        kept = ~doubted
        kept[doubted] = sigmoid(log_odds[:, 1]) >= self._floor
        return kept

    def keep_for_training(self, lesson: Lesson) -> Array:
        return self.keep(lesson.batch, lesson.candidates)
