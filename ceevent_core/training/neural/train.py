"""The steps from a corpus to a network's files. Each one resumes from what the last run left."""

from pathlib import Path

import numpy as np
import torch

from ceevent_core.arrays import Array
from ceevent_core.store import find_model
from ceevent_core.training.examples import Examples
from ceevent_core.training.lesson import Lesson
from ceevent_core.training.neural.committee import committee, teacher_reader
from ceevent_core.training.neural.export import export
from ceevent_core.training.neural.improve import improve
from ceevent_core.training.neural.modules import Network
from ceevent_core.training.neural.rehearsal import remember
from ceevent_core.training.neural.student import Student
from ceevent_core.training.neural.teacher import fine_tune
from ceevent_core.training.neural.transfer import Transfer, label, transfer_text

SAMPLE = 400  # sentences, for fixing int8 scales


def train_network(lesson: Lesson, folder: Path) -> None:
    if not lesson.recipe.settings["distil"]:
        return export(*_teacher(lesson, 0), lesson.examples, folder)
    student = improve(lesson, lesson.base) if lesson.base else _new_student(lesson)
    export(student.network, student.alphabet, _sample(lesson), folder)
    remember(lesson, folder)


def _new_student(lesson: Lesson) -> Student:
    settings, corpus = lesson.recipe.settings, lesson.examples
    start = find_model(settings["start"]) if settings["start"] else None
    transfer = _transfer(lesson) if settings["teachers"] else None
    torch.manual_seed(lesson.seed)
    student = Student.new(corpus, lesson.ontology, transfer, start, settings["context"])
    checkpoint = lesson.work / "student.pt"
    if transfer:
        student.distil(corpus, transfer, settings["passes"], checkpoint, lesson.seed)
    else:
        student.learn(corpus, settings["passes"], checkpoint, lesson.seed)
    return student


def _transfer(lesson: Lesson) -> Transfer:
    settings, corpus = lesson.recipe.settings, lesson.examples
    teachers = [
        teacher_reader(*_teacher(lesson, number), corpus, lesson.work / f"teacher-{number}")
        for number in range(settings["teachers"])
    ]
    random = np.random.default_rng(lesson.seed)
    text = transfer_text(
        corpus, settings["recombined"], lesson.unlabelled, settings["transfer"], random
    )
    return label(committee(teachers), text, lesson.work / "transfer")


def _teacher(lesson: Lesson, number: int) -> tuple[Network, Array]:
    settings, corpus = lesson.recipe.settings, lesson.examples
    # A small corpus needs more epochs to make enough steps.
    epochs = settings["epochs"] or int(np.clip(round(1200 / len(corpus.parsed) ** 0.5), 2, 20))
    checkpoint, seed = lesson.work / f"teacher-{number}.pt", lesson.seed + number
    return fine_tune(settings["encoder"], corpus, lesson.ontology, epochs, checkpoint, seed)


def _sample(lesson: Lesson) -> Examples:
    corpus = lesson.examples
    with_events = np.unique(corpus.parsed.sentence[corpus.labels.triggers.start])
    return corpus.take(np.random.default_rng(lesson.seed).permutation(with_events)[:SAMPLE])
