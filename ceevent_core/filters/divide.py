"""Divide and conquer (section 4.2): patterns judge verbs that seldom are triggers, ME the rest."""

import json
from collections import Counter
from pathlib import Path
from typing import ClassVar

import numpy as np

from ceevent_core.arrays import Array, ranges, sigmoid
from ceevent_core.batch import Batch
from ceevent_core.linear import Linear, hashed, mixed
from ceevent_core.mentions import Spans
from ceevent_core.parts import OFF
from ceevent_core.scorers.maxent import templates
from ceevent_core.text.entities import gold_entities
from ceevent_core.text.lexicon import Lexicon, quote
from ceevent_core.text.links import Links, linked
from ceevent_core.text.parser import Parser
from ceevent_core.text.words import segment, tag_code
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE, WEIGHTS = "divide-and-conquer.json", "divide-and-conquer.npz"
FLOOR = 0.05  # the classifier's least probability; the paper gives none
SUBJECTS, OBJECTS = [tag_code("nsubj")], [tag_code("obj"), tag_code("iobj")]


def patterns(batch: Batch, spans: Spans, parser: Parser) -> tuple[Array, Links]:
    """P1 (subject's type, trigger) and P2 (trigger, object's type), by link. Zero is no pattern."""
    words, entities = batch.once(segment), gold_entities(batch)
    links = linked(parser.trees(batch), words.at[spans.end - 1], 4, 3, head=False)
    type_ = links.of(entities.covering[words.end - 1] if entities else words.tag)
    side = np.isin(links.relation, SUBJECTS) + 2 * np.isin(links.relation, OBJECTS)
    trigger = np.broadcast_to(batch.parsed.hashes(spans.start, spans.end), side.shape)
    found = mixed([(trigger.ravel(), side.ravel(), type_.ravel())]).reshape(side.shape)
    return found * ((side > 0) & (type_ > 0)), links


class DivideAndConquer:
    FROM_CANDIDATES = True
    WITHOUT: ClassVar = {"parser": OFF}
    SETTINGS: ClassVar = {"most_pseudo_ratio": (3.0, 10.0, 30.0)}  # the paper's θ

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        seldom, known = json.loads((folder / FILE).read_bytes())
        self._seldom, self._patterns = Lexicon(seldom), np.array(known, np.uint64)
        self._model, self._parser = Linear(folder / WEIGHTS), Parser.required_by(folder)

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        assert lesson.parser
        batch, candidates, labels = lesson.batch, lesson.candidates, lesson.examples.labels
        is_trigger, (most,) = lesson.is_trigger(candidates), lesson.settings(cls)
        true = Counter(quote(batch.parsed, labels.triggers))
        pseudo = Counter(quote(batch.parsed, candidates[~is_trigger]))
        seldom = sorted(word for word in true if pseudo[word] > most * true[word])

        found, links = patterns(batch, labels.triggers, lesson.parser)
        argument, inside = ranges(labels.arguments.start, labels.arguments.end)
        linked_end = batch.once(segment).end[links.word] - 1
        is_argument = np.isin(
            np.arange(len(labels.triggers)) << 32 | linked_end,
            labels.arguments.trigger[argument] << 32 | inside,
        )
        known = np.unique(found[is_argument & (found > 0)])
        (folder / FILE).write_text(json.dumps([seldom, known.tolist()]))

        rest = ~_by_pattern(batch, candidates, Lexicon(seldom))
        features = hashed(templates(batch, candidates[rest]))
        Linear.fit(folder / WEIGHTS, features, is_trigger[rest], 2, strength=0.5)
        lesson.parser.save(folder)

    def keep(self, batch: Batch, candidates: Spans) -> Array:
        found, _ = patterns(batch, candidates, self._parser)
        probability = sigmoid(self._model.log_odds(hashed(templates(batch, candidates)))[:, 1])
        return np.where(
            _by_pattern(batch, candidates, self._seldom),
            np.isin(found, self._patterns).any(axis=0),
            probability >= FLOOR,
        )

    def keep_for_training(self, lesson: Lesson) -> Array:
        return self.keep(lesson.batch, lesson.candidates)


def _by_pattern(batch: Batch, spans: Spans, seldom: Lexicon) -> Array:
    words = batch.once(segment)
    return (seldom.index(batch.parsed, spans) >= 0) & words.tagged("v")[words.at[spans.end - 1]]
