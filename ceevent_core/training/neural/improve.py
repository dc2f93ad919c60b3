"""Teaches a small network some corrected documents, new types included, without its corpus.

Against forgetting, it rehearses: its own triggers are put into the new sentences, and it keeps
imitating what it made of those before.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from torch import Tensor

from ceevent_core.arrays import Array
from ceevent_core.mentions import Mentions
from ceevent_core.network.files import open_network
from ceevent_core.store import Manifest
from ceevent_core.text import parse
from ceevent_core.training.examples import Examples
from ceevent_core.training.lesson import Lesson
from ceevent_core.training.neural.augment import swapped
from ceevent_core.training.neural.export import saved_weights
from ceevent_core.training.neural.student import Student, variations
from ceevent_core.training.neural.transfer import soft_labels
from ceevent_schemas.ontology import Ontology

TRIGGERS = "triggers.json"
REHEARSED = 300_000  # characters
STEPS = 600


def remember_triggers(lesson: Lesson, folder: Path) -> None:
    """Saves each type's commonest triggers, for a later `improve` to rehearse."""
    words = json.loads((lesson.base / TRIGGERS).read_bytes()) if lesson.base else {}
    text, triggers = lesson.examples.parsed.text, lesson.examples.labels.triggers
    for index, type_ in enumerate(lesson.ontology.types):
        own = triggers[triggers.type == index]
        found, count = np.unique(
            [text[i:j] for i, j in zip(own.start, own.end, strict=True)], return_counts=True
        )
        commonest = found[np.argsort(-count, kind="stable")[:50]].tolist()
        words[type_] = list(dict.fromkeys([*words.get(type_, []), *commonest]))
    (folder / TRIGGERS).write_text(json.dumps(words, ensure_ascii=False), encoding="utf-8")


def improve(lesson: Lesson, base: Path) -> Student:
    old, new = Manifest.read(base).ontology, lesson.ontology
    reader = open_network(base, old)
    student = Student(reader.shape, new, reader.alphabet)
    student.network.load_state_dict(_extended(saved_weights(base), student, old))

    random = np.random.default_rng(lesson.seed)
    rehearsal, _ = soft_labels(reader, parse(_rehearsal_text(lesson, base, random)))
    role = np.array([new.roles.index(name) for name in old.roles], np.int64)
    triggers, arguments = rehearsal.labels.triggers, rehearsal.labels.arguments
    labels = Mentions(triggers, replace(arguments, role=role[arguments.role]))
    rehearsal = replace(rehearsal, labels=labels)
    corrected = variations(lesson.examples, 1000, random)

    def loss(sentences: Array) -> Tensor:
        both = Examples.concat([rehearsal.take(sentences), next(corrected)])
        return student.loss(both) / len(both.parsed)

    batches = list(random.integers(len(rehearsal.parsed.length), size=(STEPS, 24)))
    student.fit(batches, loss, 7e-4, lesson.work / "student.pt")
    return student


def _extended(weights: dict[str, Tensor], student: Student, old: Ontology) -> dict[str, Tensor]:
    """Old types keep their rows and new ones follow. Roles are matched by name."""
    new, fresh = student.network.ontology, student.network.state_dict()
    starts = [new.roles.index(role) for role in old.roles]
    pointer_rows = [*starts, *(len(new.roles) + row for row in starts)]
    fresh["triggers.bias"][2:] = -8  # a new type starts out unlikely
    for name, values in weights.items():
        rows = pointer_rows if name.startswith("roles.pointers") else slice(len(values))
        fresh[name][rows] = values.to(fresh[name].device)
    return fresh


def _rehearsal_text(lesson: Lesson, base: Path, random: np.random.Generator) -> list[str]:
    words = [each for each in json.loads((base / TRIGGERS).read_bytes()).values() if each]
    made = parse(lesson.unlabelled[:300]).sentences()
    size = 0
    while size < REHEARSED:
        varied = swapped(lesson.examples, 0.7, random)
        characters, triggers = list(varied.parsed.text), varied.labels.triggers
        for start, end in zip(triggers.start, triggers.end, strict=True):
            options = words[random.integers(len(words))]
            word = options[int(len(options) * random.random() ** 4)]  # mostly the commonest
            characters[start:end] = [word, *[""] * (end - start - 1)]
        edges = varied.parsed.bounds
        for sentence in np.unique(varied.parsed.sentence[triggers.start]):
            made.append("".join(characters[edges[sentence] : edges[sentence + 1]]))
            size += len(made[-1])
    return made
