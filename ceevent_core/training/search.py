"""Chooses on dev the settings that parts read as they train, and drops filters that do not help."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ceevent_core.evaluation.trial import Trial
from ceevent_core.evidence import Evidence
from ceevent_core.mentions import Arguments, Mentions
from ceevent_core.model import Model
from ceevent_core.parts import settings_of
from ceevent_core.progress import progress
from ceevent_core.recipes import Recipe
from ceevent_core.store import Manifest
from ceevent_core.training.lesson import Lesson
from ceevent_core.training.tuning import NOISE

# Each option is judged at its best bias, so that none wins merely by raising recall.
SHIFTS = (-1, -0.5, 0, 0.5, 1)


def search(lesson: Lesson, dev: Trial) -> Lesson:
    """A setting that the recipe gives is left as it is, and so is its part."""
    for name in lesson.recipe.parts:
        options = [lesson.with_recipe(recipe) for recipe in _options(lesson.recipe, name)]
        if len(options) > 1:
            found = [_best_f1(option, dev) for option in progress(options, f"setting {name}")]
            found[0] += NOISE
            lesson = options[found.index(max(found))]
    return lesson


def _options(recipe: Recipe, name: str) -> Iterator[Recipe]:
    """The first is the one to beat: no filter, or the part's defaults."""
    open_ = {key: values for key, values in settings_of(name).items() if key not in recipe.settings}
    if open_ and name in recipe.filters:
        yield replace(recipe, filters=[other for other in recipe.filters if other != name])
    for values in product(*open_.values()):
        yield replace(recipe, settings=recipe.settings | dict(zip(open_, values, strict=True)))


def _best_f1(lesson: Lesson, dev: Trial) -> float:
    recipe, folder = lesson.recipe, lesson.work / "option"
    lesson.gather_parts(folder)
    model = Model(folder, Manifest("option", recipe, lesson.ontology, implied=[]))
    evidence = Evidence.gather(dev.batch, recipe, model.parts)

    def f1(bias: float) -> float:
        choices, _ = evidence.weigh(replace(recipe, bias=bias), len(lesson.ontology.types))
        scores = dev.scores(model, Mentions(choices, Arguments.none()))
        return (scores["TI"].f1 + scores["TC"].f1) / 2

    return max(f1(recipe.bias + shift) for shift in SHIFTS)


def fix_setting(recipe: Recipe, name: str, value: str) -> Recipe:
    """Like `Recipe.with_setting`, for the settings that are otherwise left to the search too."""
    defaults = {k: values[0] for part in recipe.parts for k, values in settings_of(part).items()}
    every = replace(recipe, settings=defaults | recipe.settings).with_setting(name, value)
    return replace(recipe, settings=recipe.settings | {name: every.settings[name]})
