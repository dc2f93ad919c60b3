"""The steps from a corpus to a network's files. Each one resumes from what the last run left."""

from pathlib import Path

import numpy as np
import torch

from ceevent_core.network.files import open_network
from ceevent_core.store import find_model
from ceevent_core.training.examples import Examples
from ceevent_core.training.lesson import Lesson
from ceevent_core.training.neural.export import export
from ceevent_core.training.neural.improve import improve, remember_triggers
from ceevent_core.training.neural.student import Student
from ceevent_core.training.neural.teacher import fine_tune
from ceevent_core.training.neural.transfer import label, transfer_text

SAMPLE = 400  # sentences, for fixing int8 scales


def train_network(lesson: Lesson, folder: Path) -> None:
    if not lesson.recipe.settings["distil"]:
        return _train_teacher(lesson, folder)
    student = improve(lesson, lesson.base) if lesson.base else _distil(lesson)
    export(student.network, student.alphabet, _sample(lesson), folder)
    remember_triggers(lesson, folder)


def _distil(lesson: Lesson) -> Student:
    settings, corpus = lesson.recipe.settings, lesson.examples
    start = find_model(settings["start"]) if settings["start"] else None
    teacher = lesson.work / "teacher"
    if not teacher.exists():
        (partial := lesson.work / "exporting").mkdir(exist_ok=True)
        _train_teacher(lesson, partial)
        partial.rename(teacher)
    reader = open_network(teacher, lesson.ontology, torch.get_num_threads())
    random = np.random.default_rng(lesson.seed)
    text = transfer_text(corpus, lesson.unlabelled, settings["transfer"], random)
    transfer = label(reader, text, lesson.work / "transfer")

    torch.manual_seed(lesson.seed)
    student = Student.new(corpus, lesson.ontology, text, start)
    student.distil(corpus, transfer, settings["passes"], lesson.work / "student.pt", lesson.seed)
    return student


def _train_teacher(lesson: Lesson, folder: Path) -> None:
    settings, corpus = lesson.recipe.settings, lesson.examples
    # A small corpus needs more epochs to make enough steps.
    epochs = settings["epochs"] or int(np.clip(round(1200 / len(corpus.parsed) ** 0.5), 2, 20))
    network, alphabet = fine_tune(
        settings["encoder"],
        corpus,
        lesson.ontology,
        epochs,
        lesson.work / "teacher.pt",
        lesson.seed,
    )
    export(network, alphabet, corpus, folder)


def _sample(lesson: Lesson) -> Examples:
    corpus = lesson.examples
    with_events = np.unique(corpus.parsed.sentence[corpus.labels.triggers.start])
    return corpus.take(np.random.default_rng(lesson.seed).permutation(with_events)[:SAMPLE])
