"""Teaches a small network some corrected documents, new types included, without its corpus.

Against forgetting, it rehearses: it keeps imitating what it used to find in made-up text.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from torch import Tensor

from ceevent_core.arrays import Array
from ceevent_core.mentions import Mentions
from ceevent_core.network.files import open_network
from ceevent_core.store import Manifest
from ceevent_core.training.examples import Examples
from ceevent_core.training.lesson import Lesson
from ceevent_core.training.neural.export import saved_weights
from ceevent_core.training.neural.rehearsal import rehearsal_text
from ceevent_core.training.neural.student import Student, variations
from ceevent_core.training.neural.transfer import soft_labels
from ceevent_schemas.ontology import Ontology

STEPS = 600


def improve(lesson: Lesson, base: Path) -> Student:
    old, new = Manifest.read(base).ontology, lesson.ontology
    reader = open_network(base, old)
    student = Student(reader.shape, new, reader.alphabet)
    student.network.load_state_dict(_extended(saved_weights(base), student, old))

    random = np.random.default_rng(lesson.seed)
    rehearsal, _ = soft_labels(reader, rehearsal_text(lesson, base, random))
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
