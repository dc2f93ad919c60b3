"""Sets a recipe's few numbers on the dev documents: weights, penalties, floors and calibration."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.evaluation.scores import Scores, are_right
from ceevent_core.evaluation.trial import Trial
from ceevent_core.evidence import Evidence
from ceevent_core.mentions import Arguments, Mentions
from ceevent_core.model import Model
from ceevent_core.progress import progress
from ceevent_core.recipes import Recipe

BIASES = (-2, -1.5, -1, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.5, 2)
WEIGHTS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1)
PENALTIES = (0, 0.2, 0.5, 1)
ARGUMENT_FLOORS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5)
ARGUMENT_WEIGHTS = (0.5, 1, 2)
NOISE = 0.25  # F1; a dev set is small, so a lesser gain moves nothing
SHORTFALL = 10  # the F1 that is given up for each point of the precision that a recipe asks for


def tune(model: Model, dev: Trial) -> Recipe:
    """Leaves `model` with the recipe that it returns."""
    batch, parsed = dev.batch, dev.batch.parsed
    evidence = Evidence.gather(batch, model.recipe, model.parts)

    def chosen() -> Mentions:
        choices, _ = evidence.weigh(model.recipe, len(model.ontology.types))
        return model.solve(parsed, Mentions(choices, Arguments.none()))

    def f1(mentions: Mentions, *measures: str) -> float:
        scores = Scores(dev.gold, dev.events(model, mentions))
        shortfall = max(model.recipe.settings.get("precision", 0) - scores["TC"].precision, 0)
        return float(np.mean([scores[measure].f1 for measure in measures])) - SHORTFALL * shortfall

    def take_best(options: list[Recipe], measure: Callable[[], float]) -> None:
        best, to_beat = model.recipe, measure() + NOISE
        for model.recipe in options:
            if (score := measure()) > to_beat:
                best, to_beat = model.recipe, score
        model.recipe = best

    trigger_f1 = cache(lambda recipe: f1(chosen(), "TI", "TC"))  # the second round repeats much
    for name in progress(2 * model.recipe.tune, "tuning on dev"):
        take_best(_variations(model.recipe, name), lambda: trigger_f1(repr(model.recipe)))

    mentions = chosen()
    if len(mentions.triggers) and model.ontology.roles:
        roles = model.parts[model.recipe.roles]
        found = roles.arguments(batch, mentions.triggers, min(ARGUMENT_FLOORS))
        take_best(
            [replace(model.recipe, argument_floor=floor) for floor in ARGUMENT_FLOORS],
            lambda: f1(
                replace(mentions, arguments=found[found.confidence >= model.recipe.argument_floor]),
                "AC",
            ),
        )
        scored = model.score_batch(batch)
        take_best(
            [replace(model.recipe, argument_weight=weight) for weight in ARGUMENT_WEIGHTS],
            lambda: f1(model.solve(parsed, scored), "TI", "TC", "AC"),
        )
        mentions = model.solve(parsed, scored)

    # Without arguments no trigger is separated into several events, so the two line up.
    owned = mentions.triggers[parsed.owned[mentions.triggers.start]]
    right = are_right(dev.gold, dev.events(model, Mentions(owned, Arguments.none())))
    model.recipe = replace(model.recipe, calibration=_platt(owned.log_odds, right))
    return model.recipe


def _variations(recipe: Recipe, name: str) -> list[Recipe]:
    if name == "bias":
        return [replace(recipe, bias=bias) for bias in BIASES]
    if name in recipe.scorers:
        return [replace(recipe, scorers={**recipe.scorers, name: w}) for w in WEIGHTS]
    return [replace(recipe, constraints={**recipe.constraints, name: p}) for p in PENALTIES]


def _platt(log_odds: Array, right: Sequence[bool]) -> tuple[float, float]:
    """The line from log-odds to the log-odds that an event's position and type are right."""
    from sklearn.linear_model import LogisticRegression

    if min(sum(right), len(right) - sum(right)) < 10:
        return 1.0, 0.0
    line = LogisticRegression().fit(np.reshape(log_odds, (-1, 1)), right)
    return round(max(float(line.coef_[0, 0]), 0.05), 4), round(float(line.intercept_[0]), 4)
