"""Known triggers: every place where a trigger of the training corpus stands."""

import json
from pathlib import Path

from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.text.lexicon import Lexicon, quote
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE = "known-triggers.json"


class KnownTriggers:
    """Matches characters, not words: jieba's words miss three in ten of CEC's triggers."""

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._words = Lexicon(json.loads((folder / FILE).read_bytes()))

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        words = sorted(set(quote(lesson.examples.parsed, lesson.examples.labels.triggers)))
        (folder / FILE).write_text(json.dumps(words, ensure_ascii=False), encoding="utf-8")

    def propose(self, batch: Batch) -> Spans:
        return self._words.occurrences(batch.parsed)
