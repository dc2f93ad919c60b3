"""Trains a recipe's parts, tunes it on dev, and publishes the model's folder whole."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.errors import UserError
from ceevent_core.evaluation.scores import Scores
from ceevent_core.evaluation.trial import Trial
from ceevent_core.model import Model
from ceevent_core.progress import announce
from ceevent_core.recipes import Recipe
from ceevent_core.store import Manifest
from ceevent_core.training.card import card
from ceevent_core.training.corpus import check_size, implied_types, ontology_of
from ceevent_core.training.examples import align
from ceevent_core.training.lesson import Lesson
from ceevent_core.training.publish import check_output, manifest_of, publish, work_folder
from ceevent_core.training.search import search
from ceevent_core.training.tuning import tune

if TYPE_CHECKING:
    from ceevent_core.text.parser import Parser
    from ceevent_core.text.thesaurus import Thesaurus


def prepare(
    recipe: Recipe,
    documents: Sequence[Labelled],
    output: Path,
    problems: Problems,
    *,
    unlabelled: Sequence[str] = (),
    base: Path | None = None,
    seed: int = 0,
    parser: "Parser | None" = None,
    thesaurus: "Thesaurus | None" = None,
) -> Lesson:
    """Checks everything that can be checked before the long work starts."""
    check_size(documents)
    check_output(output)
    ontology = ontology_of(documents, Manifest.read(base).ontology if base else None)
    examples = align(documents, ontology, problems)
    if not len(examples.labels.triggers):
        raise UserError("the corpus has no trigger inside a Chinese sentence")
    # Checkpoints serve only a run with the very same inputs.
    labels = [document[1:4] for document in documents]
    inputs = repr((recipe, labels, unlabelled, base and Manifest.read(base).id, seed))
    work = work_folder(output) / hashlib.sha256(inputs.encode()).hexdigest()[:12]
    return Lesson(recipe, ontology, examples, work, seed, unlabelled, base, parser, thesaurus)


def train(
    lesson: Lesson,
    documents: Sequence[Labelled],
    dev: Sequence[Labelled],
    output: Path,
    about: str = "",
) -> Scores:
    """Writes the model to `output`, and returns its scores on `dev`. `about` opens its card."""
    folder = lesson.work / "model"
    for name in lesson.recipe.parts:
        announce(f"training {name}")
        lesson.trained(name)
    trial = Trial(dev)
    filters, lesson = lesson.recipe.filters, search(lesson, trial)
    for name in filters:
        if name not in lesson.recipe.filters:
            announce(f"{name} does not help on dev, and is off")
    lesson.gather_parts(folder)

    implied = implied_types(documents, lesson.ontology)
    manifest = manifest_of(folder, output, lesson.recipe, lesson.ontology, implied, about)
    if not lesson.base:  # an improved model keeps the numbers that a larger dev set gave it
        manifest = replace(manifest, recipe=tune(Model(folder, manifest), trial))
    scores = trial.scores(Model(folder, manifest))
    publish(folder, output, manifest, card(manifest, about, documents, dev, scores))
    return scores
