"""Recipes: named choices of parts and constraints. A recipe is data, never a second code path."""

from dataclasses import dataclass, field
from typing import Any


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
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and offset, from log-odds to confidence
    settings: dict[str, Any] = field(default_factory=dict)  # read by the parts as they train
    tune: list[str] = field(default_factory=list)

    @property
    def parts(self) -> list[str]:
        """In the order in which they train."""
        return list(dict.fromkeys([*self.candidates, *self.filters, *self.scorers, self.roles]))


def _network(name: str, **settings: Any) -> Recipe:
    return Recipe(
        name,
        candidates=["network"],
        scorers={"network": 1},
        roles="network",
        constraints={"C3": 0, "C4": 0},
        bias=0.5,
        settings={"encoder": "google-bert/bert-base-chinese", **settings},
        tune=["bias", "C3", "C4"],
    )


RECIPES = {
    recipe.name: recipe
    for recipe in [
        _network("fast", distil=True),
        _network("bert", distil=False),
        Recipe(
            "li2012",
            candidates=["known-triggers", "crf"],
            scorers={"identifier": 1, "determiner": 0.1},
            roles="linear-roles",
            constraints={"C3": 0, "C4": 0, "C5": 0, "C6": 0.5},
            tune=["bias", "determiner", "C6", "C4", "C3", "C5"],
        ),
    ]
}
