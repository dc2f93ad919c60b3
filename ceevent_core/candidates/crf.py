"""The character CRF of Li et al., section 3.2."""

import re
import threading
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

FILE = "triggers.crfsuite"


def features(sentence: str) -> list[list[str]]:
    """The paper's ten: five characters, two bigrams and three trigrams around each character."""
    padded = f"  {sentence}  "
    return [
        [
            *(f"0{a}", f"1{b}", f"2{c}", f"3{d}", f"4{e}"),
            *(f"5{b}{c}", f"6{c}{d}"),
            *(f"7{a}{b}{c}", f"8{b}{c}{d}", f"9{c}{d}{e}"),
        ]
        for a, b, c, d, e in zip(*(padded[i:] for i in range(5)), strict=False)
    ]


class CharacterCrf:
    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._bytes = (folder / FILE).read_bytes()  # the tagger reads them in place
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._bytes)
        self._lock = threading.Lock()  # a tagger holds its last sentence

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        parsed, triggers = lesson.examples.parsed, lesson.examples.labels.triggers
        tags = ["O"] * len(parsed)
        for start, end in zip(triggers.start, triggers.end, strict=True):
            tags[start:end] = "B" + "I" * (end - start - 1)
        trainer = pycrfsuite.Trainer(verbose=False)
        for sentence, (start, end) in zip(parsed.sentences(), pairwise(parsed.bounds), strict=True):
            trainer.append(features(sentence), tags[start:end])
        trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": 60})
        trainer.train(str(folder / FILE))

    def propose(self, batch: Batch) -> Spans:
        with self._lock:
            tags = [self._tagger.tag(features(sentence)) for sentence in batch.parsed.sentences()]
        found = [
            (base + match.start(), base + match.end())
            for base, sentence in zip(batch.parsed.bounds.tolist(), tags, strict=False)
            for match in re.finditer("BI*", "".join(sentence))
        ]
        return Spans(*np.array(found, np.int64).reshape(-1, 2).T)
