"""Recipes: named choices of parts and constraints. A recipe is data, never a second code path."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from ceevent_core.errors import UserError

ENCODER = "google-bert/bert-base-chinese"


@dataclass(frozen=True)
class Recipe:
    """Weights, the bias and penalties are in log-odds. Training tunes those named in `tune`."""

    name: str
    candidates: list[str]
    scorers: dict[str, float]  # part -> weight
    roles: str
    filters: list[str] = field(default_factory=list)
    constraints: dict[str, float] = field(default_factory=dict)  # constraint -> penalty
    bias: float = 0.0
    argument_floor: float = 0.3  # the least probability of an argument
    argument_weight: float = 0.0  # how much a trigger gains from having a sure argument
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and offset, from log-odds to confidence
    settings: dict[str, Any] = field(default_factory=dict)  # read by the parts as they train
    tune: list[str] = field(default_factory=list)

    @property
    def parts(self) -> list[str]:
        """In the order in which they train."""
        return list(dict.fromkeys([*self.candidates, *self.filters, *self.scorers, self.roles]))

    def with_setting(self, name: str, value: str) -> "Recipe":
        """Reads `value` as the kind of thing that the setting holds."""
        if name not in self.settings:
            known = ", ".join(self.settings) or "none"
            raise UserError(f"recipe {self.name} has no setting {name!r}; it has {known}")
        kind = type(self.settings[name])
        try:
            parsed: Any = value if kind is str else kind(json.loads(value.lower()))
            if kind in (int, float) and parsed < 0:
                raise ValueError
        except (ValueError, TypeError):
            example = json.dumps(self.settings[name])
            raise UserError(f"setting {name} takes a value like {example}, not {value!r}") from None
        return replace(self, settings={**self.settings, name: parsed})


def _network(name: str, **settings: Any) -> Recipe:
    return Recipe(
        name,
        candidates=["network"],
        scorers={"network": 1},
        roles="network",
        constraints={"C3": 0, "C4": 0},
        bias=0.5,
        settings={"encoder": ENCODER, "epochs": 0, "precision": 0, **settings},
        tune=["bias", "C3", "C4"],
    )


PAPER_FILTERS = ["dependency-inference", "divide-and-conquer", "discrimination"]
PAPER_THRESHOLDS = {
    "least_event_probability": 0.3,
    "most_pseudo_ratio": 3.0,
    "global_share": 0.75,
    "least_discrimination": 0.1,
}
# Hard rules can contradict each other. Each of these outweighs any one choice, and the next rule.
HARD: dict[str, float] = {"C6": 1000, "C4": 300, "C3": 100, "C5": 30}

# It learns from no labels, and so has no reason to be surer of one event than of another.
WORD_LIST = Recipe(
    "word-list", ["listed-words"], {"listed-words": 1}, "listed-words", calibration=(0, 0)
)

RECIPES = {
    recipe.name: recipe
    for recipe in [
        _network(
            "fast",
            distil=True,
            teachers=1,
            recombined=0,
            transfer=2_000_000,
            passes=10,
            context=32,
            start="emergency",
        ),
        _network("bert", distil=False),
        Recipe(
            "li2012",
            candidates=["known-triggers", "compositional", "crf"],
            filters=PAPER_FILTERS,
            scorers={"identifier": 1, "crf": 0.35, "determiner": 0.1},
            roles="linear-roles",
            constraints={"C3": 0, "C4": 0, "C5": 0, "C6": 0},
            bias=1.5,
            tune=["bias", "crf", "determiner", "C6", "C4", "C3", "C5"],
        ),
        Recipe(
            "li2012-printed",
            candidates=["known-triggers", "compositional", "crf"],
            filters=PAPER_FILTERS,
            scorers={"identifier": 1, "crf": 0, "determiner": 1},
            roles="linear-roles",
            constraints=HARD,
            settings=PAPER_THRESHOLDS,
        ),
        Recipe(
            "li2012-pipeline",
            candidates=["known-triggers", "compositional"],
            scorers={"identifier": 1, "determiner": 0},
            roles="linear-roles",
            tune=["bias"],
        ),
        Recipe(
            "tian2012",
            candidates=["known-triggers", "content-words"],
            scorers={"context-maxent": 1, "table-rule": 1, "determiner": 0},
            roles="linear-roles",
            bias=0.5,
            tune=["bias", "table-rule"],
        ),
    ]
}
