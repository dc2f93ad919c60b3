"""The classifiers of Tian et al., section 3.2, over a word and the words that it is linked to."""

import json
from pathlib import Path
from typing import ClassVar

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.linear import Linear, Template, hashed
from ceevent_core.mentions import Spans
from ceevent_core.text.lexicon import Lexicon
from ceevent_core.text.links import adjacent, linked
from ceevent_core.text.parser import PARSER_FILE, Parser
from ceevent_core.text.words import segment, tag_code
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

CLASSES = "word-classes.json"
LEFT, RIGHT = 3, 2


class Features:
    def __init__(self, classes: dict[str, str], parser: Parser | None) -> None:
        self._words, self._parser = Lexicon(classes), parser
        self._classes = np.array([*map(tag_code, classes.values()), 0], np.uint64)

    def __call__(self, batch: Batch, spans: Spans) -> Array:
        parsed, words = batch.parsed, batch.once(segment)
        first, last = words.at[spans.start], words.at[spans.end - 1]
        trigger, tag = parsed.hashes(spans.start, spans.end), words.tag[last]
        meaning = self._classes[self._words.index(parsed, spans)]
        meanings = self._classes[self._words.index(parsed, Spans(words.start, words.end))]
        templates: list[Template] = [(trigger,), (tag,), (meaning,)]
        if self._parser:
            trees = self._parser.trees(batch)
            links = linked(trees, last, LEFT, RIGHT, head=True)
            templates.append((trees.relation[last],))
            templates += zip(links.relation, links.direction, strict=True)
        else:
            links = adjacent(words, first, last, LEFT, RIGHT)
        for column in (words.hash, words.tag, meanings):
            templates += [(slot,) for slot in links.of(column)]
        # Ours: a candidate here need not be a whole word, and jieba's tags are coarse.
        fit = words.fit(spans.start, spans.end)
        templates += [(trigger, fit), (tag, fit, np.minimum(spans.end - spans.start, 4))]
        templates += [(parsed.codes[at], fit) for at in (spans.start, spans.end - 1)]
        return hashed(templates)


class ContextMaxent:
    FILE, SVM, STRENGTH = "context-maxent.npz", False, 1.0
    FROM_CANDIDATES = True
    WITHOUT: ClassVar = {
        "parser": "takes neighbouring words in place of dependents",
        "thesaurus": "has no semantic features",
    }

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        classes = json.loads((folder / CLASSES).read_bytes())
        parser = Parser.required_by(folder) if (folder / PARSER_FILE).exists() else None
        self._features = Features(classes, parser)
        self._model = Linear(folder / self.FILE)

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        classes = lesson.thesaurus.classes if lesson.thesaurus else {}
        (folder / CLASSES).write_text(json.dumps(classes, ensure_ascii=False), encoding="utf-8")
        if lesson.parser:
            lesson.parser.save(folder)
        features = Features(classes, lesson.parser)(lesson.batch, lesson.instances)
        labels = lesson.is_trigger(lesson.instances)
        Linear.fit(folder / cls.FILE, features, labels, 2, strength=cls.STRENGTH, svm=cls.SVM)

    def score(self, batch: Batch, candidates: Spans) -> Array:
        return self._model.log_odds(self._features(batch, candidates))[:, 1:]


class ContextSvm(ContextMaxent):
    FILE, SVM, STRENGTH = "context-svm.npz", True, 0.1
