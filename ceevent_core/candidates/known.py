"""Known triggers: every place where a trigger of the training corpus stands."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from ceevent_core.arrays import lookup
from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.text.normalize import encode
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE = "known-triggers.json"


class KnownTriggers:
    """Matches characters, not words: jieba's words miss three in ten of CEC's triggers."""

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        words = json.loads((folder / FILE).read_bytes())
        self._words = set(words)
        self._lengths = defaultdict(set)
        for word in words:
            self._lengths[word[0]].add(len(word))
        self._initials = np.sort(encode("".join(self._lengths)))

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        text, triggers = lesson.examples.parsed.text, lesson.examples.labels.triggers
        words = sorted({text[i:j] for i, j in zip(triggers.start, triggers.end, strict=True)})
        (folder / FILE).write_text(json.dumps(words, ensure_ascii=False), encoding="utf-8")

    def propose(self, batch: Batch) -> Spans:
        parsed, text = batch.parsed, batch.parsed.text
        found = [
            (start, start + length)
            for start in np.flatnonzero(lookup(self._initials, parsed.codes) >= 0).tolist()
            for length in self._lengths[text[start]]
            if text[start : start + length] in self._words
        ]
        spans = Spans(*np.array(found, np.int64).reshape(-1, 2).T)
        return spans[spans.end <= parsed.bounds[parsed.sentence[spans.start] + 1]]
