"""The trigger table's TF·IDF scores (Tian et al., 3.1.3), alone and in the combining rule (3.3)."""

import json
from pathlib import Path
from typing import ClassVar

import numpy as np

from ceevent_core.arrays import Array, groups, lookup
from ceevent_core.batch import Batch
from ceevent_core.candidates.table import Table
from ceevent_core.mentions import Spans
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE = "tf-idf.json"
DECIDED = 20.0  # log-odds that overrule any classifier


def tf_idf(batch: Batch, table: Table, negate: bool) -> tuple[Spans, Array]:
    """As printed, the IDF is the logarithm of a weight below 1, and so is negative."""
    parsed, spans = batch.parsed, table.candidates(batch)
    entry, discourse = (
        table.words.index(parsed, spans),
        parsed.discourse[parsed.sentence[spans.start]],
    )
    word, document = groups(discourse, entry)[0], groups(discourse)[0]
    frequency = np.bincount(word)[word] / np.bincount(document)[document]
    return spans, frequency * np.log2(table.weights[entry]) * (-1 if negate else 1)


class TableThreshold:
    """The table alone: each of its words whose score reaches the threshold is a trigger."""

    # The threshold is the score that this share of the training text's candidates reach.
    SETTINGS: ClassVar = {"negate_idf": (False, True), "table_share": (1.0, 0.9, 0.7, 0.5)}
    WITHOUT: ClassVar = {"thesaurus": "has only the corpus's triggers in its table"}

    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._table = Table.read(folder)
        self._negate, self._threshold = json.loads((folder / FILE).read_bytes())

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        table, (negate, share) = lesson.once(Table.learn), lesson.settings(cls)
        table.write(folder)
        threshold = np.quantile(tf_idf(lesson.batch, table, bool(negate))[1], max(0, 1 - share))
        (folder / FILE).write_text(json.dumps([negate, threshold]))

    def propose(self, batch: Batch) -> Spans:
        return self._table.candidates(batch)

    def score(self, batch: Batch, candidates: Spans) -> Array:
        spans, score = tf_idf(batch, self._table, self._negate)
        reaching = lookup(spans.key[score >= self._threshold], candidates.key) >= 0
        return np.where(reaching, DECIDED, -DECIDED)[:, None]


class TableRule(TableThreshold):
    """A clause whose best word reaches the threshold has that trigger only. The rest stay open."""

    SETTINGS: ClassVar = {"negate_idf": (False, True), "table_share": (0.1, 0.02, 0.002)}

    def score(self, batch: Batch, candidates: Spans) -> Array:
        spans, score = tf_idf(batch, self._table, self._negate)
        ranked = spans[(-score).argsort(kind="stable")[: np.sum(score >= self._threshold)]]
        clauses, first = np.unique(batch.parsed.clause[ranked.start], return_index=True)
        decided = lookup(clauses, batch.parsed.clause[candidates.start]) >= 0
        is_best = lookup(ranked.key[first], candidates.key) >= 0
        return (decided * np.where(is_best, DECIDED, -DECIDED))[:, None]
