"""Unknown triggers by compositional semantics, as in the baseline of Li et al., section 5.1.

A verb of one character inside a known trigger (伤 in 受伤) proposes unseen words (烧伤, 伤到).
"""

import json
from pathlib import Path

import numpy as np

from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.text.lexicon import quote
from ceevent_core.text.words import dictionary_tag, segment
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE = "basic-verbs.json"
LONGEST = 3
# What the rest of the word may be, by the first letter of its tag.
BEFORE = tuple("vnad")  # a verb (烧伤), a noun (枪伤), an adjective (重伤) or an adverb (再伤)
AFTER = tuple("vnafu")  # a verb (伤亡), an object (伤人) or a complement (伤到, 撞上, 死了)


class CompositionalTriggers:
    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._verbs = set(json.loads((folder / FILE).read_bytes()))

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        known = quote(lesson.examples.parsed, lesson.examples.labels.triggers)
        verbs = sorted(c for c in set("".join(known)) if dictionary_tag(c).startswith("v"))
        (folder / FILE).write_text(json.dumps(verbs, ensure_ascii=False), encoding="utf-8")

    def propose(self, batch: Batch) -> Spans:
        words = batch.once(segment)
        # A word that the dictionary lacks has no tag to screen it by.
        verbal = words.tagged("v", "unknown") & (words.end - words.start <= LONGEST)
        spans = Spans(words.start, words.end)[verbal]
        return spans[np.array([self._composes(w) for w in quote(batch.parsed, spans)], bool)]

    def _composes(self, word: str) -> bool:
        return (
            word in self._verbs
            or (word[0] in self._verbs and dictionary_tag(word[1:]).startswith(AFTER))
            or (word[-1] in self._verbs and dictionary_tag(word[:-1]).startswith(BEFORE))
        )
