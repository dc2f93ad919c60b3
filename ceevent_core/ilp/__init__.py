"""Joint inference: picks the (span, type) pairs of each discourse with an integer program."""

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.ilp.constraints import (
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
        if penalty:
            CONSTRAINTS[name](program, setting, int(penalty * UNIT))
    return program


def choose(setting: Setting, penalties: dict[str, float]) -> Array:
    """A mask of the choices that are events."""
    return solve(formulate(setting, penalties))[: len(setting.choices)]
