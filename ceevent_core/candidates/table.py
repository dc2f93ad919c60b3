"""The extended trigger table of Tian et al., sections 3.1.1 and 3.1.2."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ceevent_core.arrays import Array, overlaps
from ceevent_core.batch import Batch
from ceevent_core.candidates.content import content_words
from ceevent_core.mentions import Spans
from ceevent_core.text.lexicon import Lexicon, quote
from ceevent_core.text.words import dictionary_tag, segment, tag_names
from ceevent_core.training.lesson import Lesson

FILE = "trigger-table.json"


class Entry(NamedTuple):
    """The paper's seven fields, under its names."""

    id: int
    denoter: str
    characteristic: str  # the part of speech
    denoterType: str
    times: int
    weight: float
    synIndex: list[int]


class Table:
    def __init__(self, entries: list[Entry], labelled: int) -> None:
        """The first `labelled` entries come from the corpus, and the rest from the thesaurus."""
        self.entries, self._labelled = entries, labelled
        self.words = Lexicon(entry.denoter for entry in entries)
        self._corpus_words = Lexicon(entry.denoter for entry in entries[:labelled])
        self.weights: Array = np.array([entry.weight for entry in entries])

    @classmethod
    def learn(cls, lesson: Lesson) -> "Table":
        triggers, words = lesson.examples.labels.triggers, lesson.batch.once(segment)
        mentions = defaultdict(list)
        tags = words.tag[words.at[triggers.end - 1]].tolist()
        for word, tag, type_ in zip(
            quote(lesson.batch.parsed, triggers), tags, triggers.type, strict=True
        ):
            mentions[word].append((tag_names().get(tag, "x"), lesson.ontology.types[type_]))

        entries: dict[str, Entry] = {}
        for word, seen in sorted(mentions.items(), key=lambda item: (-len(item[1]), item[0])):
            tag, type_ = (
                Counter(column).most_common(1)[0][0] for column in zip(*seen, strict=True)
            )
            weight = len(seen) / len(triggers)
            entries[word] = Entry(
                len(entries) + 1, word, dictionary_tag(word) or tag, type_, len(seen), weight, []
            )
        synonyms = lesson.thesaurus.synonyms if lesson.thesaurus else {}
        # A synonym takes the fields of the most frequent trigger that has it.
        for entry in list(entries.values()):
            for word in synonyms.get(entry.denoter, ()):
                entries.setdefault(word, entry._replace(id=len(entries) + 1, denoter=word))
        for word, entry in entries.items():
            ids = {entries[other].id for other in synonyms.get(word, ()) if other in entries}
            entries[word] = entry._replace(synIndex=sorted(ids - {entry.id}))
        return cls(list(entries.values()), len(mentions))

    @classmethod
    def read(cls, folder: Path) -> "Table":
        entries, labelled = json.loads((folder / FILE).read_bytes())
        return cls([Entry(*fields) for fields in entries], labelled)

    def write(self, folder: Path) -> None:
        text = json.dumps([self.entries, self._labelled], ensure_ascii=False, separators=(",", ":"))
        (folder / FILE).write_text(text, encoding="utf-8")

    def candidates(self, batch: Batch) -> Spans:
        """The table's nouns and verbs. As in a segmentation, none stands inside another.

        The corpus's triggers are matched on characters, since jieba's words miss many of them.
        """
        words = content_words(batch)
        listed = words[self.words.index(batch.parsed, words) >= 0]
        spans = Spans.concat([listed, self._corpus_words.occurrences(batch.parsed)]).distinct()
        first, second = overlaps(spans.start, spans.end)
        outermost = np.ones(len(spans), bool)
        outermost[first[spans.start[first] == spans.start[second]]] = False
        outermost[second[spans.end[second] <= spans.end[first]]] = False
        return spans[outermost]
