"""The candidates of Tian et al.: every noun, verb and gerund."""

from pathlib import Path

from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.text.words import segment
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology


def content_words(batch: Batch) -> Spans:
    words = batch.once(segment)
    return Spans(words.start, words.end)[words.tagged("n", "v", "unknown")]


class ContentWords:
    def __init__(self, folder: Path, ontology: Ontology) -> None:
        pass

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        pass

    def propose(self, batch: Batch) -> Spans:
        return content_words(batch)
