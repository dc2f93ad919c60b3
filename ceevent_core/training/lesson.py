"""Everything that a part may learn from."""

import shutil
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ceevent_core.arrays import Array, lookup, ranges
from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.parts import part_class
from ceevent_core.recipes import Recipe
from ceevent_core.training.examples import Examples
from ceevent_schemas.ontology import Ontology

if TYPE_CHECKING:
    from ceevent_core.text.parser import Parser
    from ceevent_core.text.thesaurus import Thesaurus

T = TypeVar("T")
FOLDS = 5


@dataclass(frozen=True)
class Lesson:
    recipe: Recipe
    ontology: Ontology
    examples: Examples
    work: Path  # for checkpoints, which outlive an interrupted run
    seed: int = 0
    unlabelled: Sequence[str] = field(default_factory=list)
    base: Path | None = None  # the model to improve
    parser: "Parser | None" = None
    thesaurus: "Thesaurus | None" = None
    # What is worked out once, and holds for any recipe on these examples.
    _known: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def batch(self) -> Batch:
        return Batch(self.examples.parsed)

    def with_recipe(self, recipe: Recipe, **changes: Any) -> "Lesson":
        """Unlike `replace`, it shares the analyses and the trained parts."""
        other = replace(self, recipe=recipe, **changes)
        vars(other).update(batch=self.batch, _known=self._known)
        return other

    def once(self, work_out: Callable[..., T], *arguments: Hashable) -> T:
        """`work_out(lesson, *arguments)`, which must not depend on the rest of the recipe."""
        if (key := (work_out, arguments)) not in self._known:
            self._known[key] = work_out(self, *arguments)
        return self._known[key]

    def settings(self, part: type) -> tuple[float, ...]:
        """The recipe's value for each of the part's `SETTINGS`, or else the default."""
        declared = getattr(part, "SETTINGS", {})
        return tuple(self.recipe.settings.get(key, values[0]) for key, values in declared.items())

    def trained(self, name: str) -> Path:
        """The folder of one part, which trains again only if what it learns from has changed."""
        part = part_class(name)
        inputs: list[Any] = [self.settings(part)]
        inputs += [bool(getattr(self, resource)) for resource in getattr(part, "WITHOUT", ())]
        if getattr(part, "FROM_CANDIDATES", False):
            filters = [] if name in self.recipe.filters else self.recipe.filters
            inputs += self.recipe.candidates
            inputs += [(each, self.settings(part_class(each))) for each in filters]
        return self.once(_train_part, name, tuple(inputs))

    def gather_parts(self, folder: Path) -> None:
        """Makes `folder` hold the files of the recipe's parts, and no others."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for name in self.recipe.parts:
            for file in self.trained(name).iterdir():
                shutil.copy(file, folder)

    def is_trigger(self, spans: Spans) -> Array:
        return lookup(self.examples.labels.triggers.key, spans.key) >= 0

    @cached_property
    def candidates(self) -> Spans:
        """What the sources propose in each document after training on other documents.

        Sources never err on their own training text, so its proposals would teach a scorer to
        trust them blindly.
        """
        proposals = [self.once(_cross_fitted, name) for name in self.recipe.candidates]
        return Spans.concat(proposals).distinct()

    @cached_property
    def instances(self) -> Spans:
        """The candidates that scorers learn from. Filters take only pseudo triggers away."""
        kept = np.ones(len(self.candidates), bool)
        for name in self.recipe.filters:
            kept &= part_class(name)(self.trained(name), self.ontology).keep_for_training(self)
        return self.candidates[kept | self.is_trigger(self.candidates)]


def _train_part(lesson: Lesson, name: str, inputs: Hashable) -> Path:
    lesson.work.mkdir(parents=True, exist_ok=True)
    folder = Path(mkdtemp(prefix=f"{name}-", dir=lesson.work))
    part_class(name).train(lesson, folder)
    return folder


def _folds(lesson: Lesson) -> list[tuple[Lesson, Batch, Array]]:
    """The lesson without each fold, the fold's text, and its positions in the whole."""
    parsed, folds = lesson.examples.parsed, []
    fold = np.unique(parsed.document, return_inverse=True)[1] % FOLDS
    for held_out in np.unique(fold):
        others = replace(lesson, examples=lesson.examples.take(np.flatnonzero(fold != held_out)))
        sentences = np.flatnonzero(fold == held_out)
        _, position = ranges(parsed.bounds[sentences], parsed.bounds[sentences + 1])
        folds.append((others, Batch(parsed.take(sentences)), position))
    return folds


def _cross_fitted(lesson: Lesson, source: str) -> Spans:
    proposals = []
    for others, batch, position in lesson.once(_folds):
        spans = part_class(source)(others.trained(source), lesson.ontology).propose(batch)
        proposals.append(Spans(position[spans.start], position[spans.end - 1] + 1))
    return Spans.concat(proposals)
