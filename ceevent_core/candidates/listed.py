"""The words that a user has listed for each type: the one part of a table-only model."""

import json
from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.text.lexicon import Lexicon
from ceevent_core.text.normalize import encode
from ceevent_core.text.words import segment
from ceevent_schemas.ontology import Ontology

FILE = "listed-words.json"
_NAME_ENDINGS = encode("局率学器法书员部科队组室费险带仪台站所性剂品物厂场")


class ListedWords:
    def __init__(self, folder: Path, ontology: Ontology) -> None:
        types_of: dict[str, list[str]] = json.loads((folder / FILE).read_bytes())
        self._words = Lexicon(types_of)
        self._has_type = np.array([np.isin(ontology.types, own) for own in types_of.values()])

    def propose(self, batch: Batch) -> Spans:
        """地震 is found in 大地震 and 地震灾区, but not in 地震局; 起火 is not in 一起火灾."""
        words, spans = batch.once(segment), self._words.occurrences(batch.parsed)
        first, last = words.at[spans.start], words.at[spans.end - 1]
        before, after = spans.start - words.start[first], words.end[last] - spans.end
        in_compound = (first == last) & (spans.end - spans.start > 1) & (before * after == 0)
        is_name = (after == 1) & np.isin(batch.parsed.beside(spans.end - 1, 1), _NAME_ENDINGS)
        return spans[(before + after == 0) | (in_compound & ~is_name)]

    def score(self, batch: Batch, candidates: Spans) -> Array:
        """Of two words that overlap, the longer wins."""
        has_type = self._has_type[self._words.index(batch.parsed, candidates)]
        return np.where(has_type, (candidates.end - candidates.start)[:, None] ** 2, -1.0)
