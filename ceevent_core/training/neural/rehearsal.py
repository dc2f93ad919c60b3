"""What a model remembers of its corpus, and the text that is made up from it to rehearse on."""

import json
import re
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np

from ceevent_core.text import Parsed, parse
from ceevent_core.training.examples import Examples
from ceevent_core.training.lesson import Lesson
from ceevent_core.training.neural.augment import swapped

TRIGGERS, PHRASES = "triggers.json", "phrases.json"
MOST_TRIGGERS, MOST_PHRASES = 50, 40_000
FEWEST_DOCUMENTS = 10  # with a phrase; rarer ones would give away names from the corpus
EDGE = "\n"  # of a sentence
BABBLED, REWORDED = 400_000, 60_000  # characters
LONGEST_BABBLE = 160


def remember(lesson: Lesson, folder: Path) -> None:
    """Saves the commonest triggers and phrases, those of the model that it improves included."""
    for name, gather in ((TRIGGERS, _triggers), (PHRASES, _phrases)):
        memory = gather(lesson, _recall(lesson.base, name) if lesson.base else {})
        (folder / name).write_text(json.dumps(memory, ensure_ascii=False), encoding="utf-8")


def rehearsal_text(lesson: Lesson, base: Path, random: np.random.Generator) -> Parsed:
    return parse(
        [
            *lesson.unlabelled[:300],
            *_babbled(_recall(base, PHRASES), Random(lesson.seed)),
            *_reworded(lesson.examples, _recall(base, TRIGGERS), random),
        ]
    )


def _recall(model: Path, name: str) -> dict:
    return json.loads((model / name).read_bytes())


def _triggers(lesson: Lesson, words: dict[str, list[str]]) -> dict[str, list[str]]:
    text, triggers = lesson.examples.parsed.text, lesson.examples.labels.triggers
    for index, type_ in enumerate(lesson.ontology.types):
        own = triggers[triggers.type == index]
        found, count = np.unique(
            [text[i:j] for i, j in zip(own.start, own.end, strict=True)], return_counts=True
        )
        commonest = found[np.argsort(-count, kind="stable")[:MOST_TRIGGERS]].tolist()
        words[type_] = list(dict.fromkeys([*words.get(type_, []), *commonest]))
    return words


def _phrases(lesson: Lesson, known: dict[str, int]) -> dict[str, int]:
    """How many documents hold each run of two or three characters."""
    parsed, counts = lesson.examples.parsed, Counter[str]()
    rows = zip(parsed.document, parsed.sentences(), strict=True)
    for _, document in groupby(rows, lambda row: row[0]):
        text = EDGE.join(["", *(sentence for _, sentence in document), ""])
        text = re.sub("[1-9]", "0", text)  # all one to the network, and no number is given away
        counts.update({text[i : i + n] for n in (2, 3) for i in range(len(text) - n + 1)})
    common = Counter({phrase: n for phrase, n in sorted(counts.items()) if n >= FEWEST_DOCUMENTS})
    return dict((common + Counter(known)).most_common(MOST_PHRASES))


def _babbled(phrases: dict[str, int], random: Random) -> list[str]:
    """Nonsense in the old corpus's style: each character is drawn by the two before it."""
    following: dict[str, list[str]] = defaultdict(list)
    for phrase, count in phrases.items():
        following[phrase[:-1]] += phrase[-1] * count
    made: list[str] = []
    size = 0
    while following[EDGE] and size < BABBLED:
        text = EDGE + random.choice(following[EDGE])
        while text[-1] != EDGE and len(text) < LONGEST_BABBLE:
            text += random.choice(following[text[-2:]] or following[text[-1]] or EDGE)
        made.append(text.strip(EDGE))
        size += len(text)
    return made


def _reworded(
    examples: Examples, triggers: dict[str, list[str]], random: np.random.Generator
) -> list[str]:
    """The new sentences with old triggers in them, so that rare types are rehearsed too."""
    words = [each for each in triggers.values() if each]
    made: list[str] = []
    size = 0
    while size < REWORDED:
        varied = swapped(examples, 0.7, random)
        characters, spans = list(varied.parsed.text), varied.labels.triggers
        for start, end in zip(spans.start, spans.end, strict=True):
            options = words[random.integers(len(words))]
            word = options[int(len(options) * random.random() ** 4)]  # mostly the commonest
            characters[start:end] = [word, *[""] * (end - start - 1)]
        edges = varied.parsed.bounds
        for sentence in np.unique(varied.parsed.sentence[spans.start]):
            made.append("".join(characters[edges[sentence] : edges[sentence + 1]]))
            size += len(made[-1])
    return made
