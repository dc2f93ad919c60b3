"""Solves any program with PuLP and HiGHS, in process, with no gap and no time limit."""

import numpy as np
import pulp

from ceevent_core.arrays import Array
from ceevent_core.ilp.program import Program

_TIE_BITS = 14  # variables ranked in one call; more would strain the solver's tolerances


def solve_with_highs(program: Program) -> Array:
    problem = pulp.LpProblem("events", pulp.LpMaximize)
    variables = [problem.add_variable(f"v{i:06}", cat="Binary") for i in range(len(program.gain))]
    excesses = [problem.add_variable(f"e{i:06}", lowBound=0) for i in range(len(program.bound))]
    rows = [[(excess, -1)] for excess in excesses]
    for row, variable, sign in zip(*vars(program.terms).values(), strict=True):
        rows[row].append((variables[variable], int(sign)))
    for row, bound in zip(rows, program.bound.tolist(), strict=True):
        problem += pulp.LpAffineExpression(row) <= bound

    def maximize(objective: pulp.LpAffineExpression) -> Array:
        # The zeros keep a variable that no row holds in the problem.
        problem.setObjective(objective + pulp.LpAffineExpression((v, 0) for v in variables))
        problem.solve(pulp.HiGHS(msg=False, gapRel=0, gapAbs=0, threads=1))
        return np.array([variable.value() > 0.5 for variable in variables])

    worth = pulp.lpDot(program.gain.tolist(), variables) - pulp.lpDot(
        program.penalty.tolist(), excesses
    )
    answer = maximize(worth)
    problem += worth >= program.worth(answer) - 0.5
    if (maximize(pulp.lpDot((1 - 2 * answer).tolist(), variables)) == answer).all():
        return answer  # no other answer is as good
    for first in range(0, len(variables), _TIE_BITS):
        ranked = slice(first, first + _TIE_BITS)
        if not answer[ranked].all():
            answer = maximize(pulp.lpSum(v * 2**i for i, v in enumerate(variables[ranked][::-1])))
        for variable, value in zip(variables[ranked], answer[ranked].tolist(), strict=True):
            problem += variable == int(value)
    return answer
