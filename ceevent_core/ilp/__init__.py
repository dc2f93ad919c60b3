"""Joint inference: picks the (span, type) pairs of each discourse with an integer program."""

from dataclasses import replace

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.ilp.consistency import recover_repeated
from ceevent_core.ilp.constraints import (
    CONSISTENCY,
    CONSTRAINTS,
    Setting,
    most_reward,
    one_type_and_no_overlap,
)
from ceevent_core.ilp.program import Program
from ceevent_core.ilp.solver import solve

__all__ = ["Setting", "choose", "formulate", "most_reward"]

UNIT = 1000  # integer costs for each unit of log-odds


def formulate(setting: Setting, penalties: dict[str, float]) -> Program:
    """One program for a whole batch. No row spans two discourses, so each is solved alone."""
    choices = setting.choices
    # Rounding down keeps a choice that is just below zero off.
    program = Program.of(np.floor(choices.log_odds * UNIT).astype(np.int64))
    reward = most_reward(penalties, choices.tagged, len(setting.ontology.types))
    one_type_and_no_overlap(
        program, setting, program.gain + np.ceil(reward * UNIT).astype(np.int64)
    )
    for name, penalty in penalties.items():
        if penalty and name != CONSISTENCY:
            CONSTRAINTS[name](program, setting, int(penalty * UNIT))
    return program


def choose(setting: Setting, penalties: dict[str, float]) -> Array:
    """A mask of the choices that are events."""
    chosen = _solve(setting, penalties | {"C5": 0})
    if penalties.get("C5"):
        for rows in np.split(
            np.arange(len(chosen)), np.flatnonzero(np.diff(setting.discourse)) + 1
        ):
            discourse = replace(setting, choices=setting.choices[rows])
            chosen[rows] = _with_implied_types(discourse, penalties, chosen[rows])
    margin = penalties.get(CONSISTENCY)
    return recover_repeated(setting, chosen, margin) if margin else chosen


def _solve(setting: Setting, penalties: dict[str, float]) -> Array:
    return solve(formulate(setting, penalties))[: len(setting.choices)]


def _with_implied_types(discourse: Setting, penalties: dict[str, float], chosen: Array) -> Array:
    """C5 ties a whole discourse into one part, so a pair of types joins only once it is broken.

    An answer that breaks none of the pairs left out is the best with them too.
    """
    joined: list[tuple[int, int]] = []
    while True:
        present = set(discourse.choices.type[chosen].tolist())
        broken = [(a, b) for a, b in discourse.implied if a in present and b not in present]
        if not (new := [pair for pair in broken if pair not in joined]):
            return chosen
        joined += new
        chosen = _solve(replace(discourse, implied=joined), penalties)
