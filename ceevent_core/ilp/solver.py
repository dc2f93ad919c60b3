"""Solves a program exactly, by the cheapest means for each of its independent parts."""

from dataclasses import replace
from functools import cache

import numpy as np

from ceevent_core.arrays import Array, groups
from ceevent_core.ilp.program import Program, Terms

TINY = 9  # a part with at most this many variables is solved by trying every answer
BRANCHES = 4  # how many times a larger part is split before it goes to HiGHS
ANSWERS = 2**16  # how many are tried at once, which bounds memory


def solve(program: Program) -> Array:
    value, unsolved = _solve_easy_parts(program, BRANCHES)
    if unsolved.any():
        from ceevent_core.ilp.highs import solve_with_highs  # slow to import, and rarely needed

        _, rest = _settle(program)
        part = _parts(rest)
        for first in np.unique(part[unsolved]):
            variables = np.flatnonzero(part == first)
            value[variables] = solve_with_highs(_restricted(rest, variables))
    return value


def _solve_easy_parts(program: Program, branches: int) -> tuple[Array, Array]:
    """The values, and a mask of the variables whose part is too tangled for this."""
    value, rest = _settle(program)
    unsolved = np.zeros(len(value), bool)
    if not len(rest.terms):
        return value, unsolved
    part = _parts(rest)
    size = np.bincount(part)[part]
    for count in set(size[rest.terms.variable].tolist()) & set(range(TINY + 1)):
        members = np.flatnonzero(size == count)
        parts = members[part[members].argsort(kind="stable")].reshape(-1, count)
        for some in np.array_split(parts, 1 + (len(parts) << count) // ANSWERS):
            value[some] = _try_all(rest, some)
    large = np.flatnonzero(size > TINY)
    unsolved[large] = True
    if len(large) and branches:
        value[large], unsolved[large] = _branch(
            _restricted(rest, large), groups(part[large])[0], branches - 1
        )
    return value, unsolved


def _branch(program: Program, part: Array, branches: int) -> tuple[Array, Array]:
    """Tries both values of each part's busiest variable, without which most parts fall apart."""
    terms = program.terms
    order = np.lexsort((-np.bincount(terms.variable), part))
    busiest = order[groups(part[order])[1]]
    stake = np.abs(program.gain) + np.bincount(terms.variable, program.penalty[terms.row]) + 1
    row_part = np.zeros(len(program.bound), np.int64)
    row_part[terms.row] = part[terms.variable]

    def attempt(sign: int) -> tuple[Array, Array, Array]:
        gain = program.gain.copy()
        gain[busiest] += sign * stake[busiest]
        value, unsolved = _solve_easy_parts(replace(program, gain=gain), branches)
        earned = np.bincount(part, program.gain * value)
        return value, earned - np.bincount(row_part, program.paid(value)), unsolved

    (on, on_worth, on_unsolved), (off, off_worth, off_unsolved) = attempt(1), attempt(-1)
    differing = np.flatnonzero(on != off)
    earliest = differing[groups(part[differing])[1]]
    on_worth[part[earliest]] += on[earliest] - 0.5  # breaks a tie
    unsolved = np.bincount(part, on_unsolved | off_unsolved) > 0
    return np.where((on_worth > off_worth)[part], on, off), unsolved[part]


def _settle(program: Program) -> tuple[Array, Program]:
    """Fixes each variable whose best value is the same whatever the others do.

    Returns the values, and the program of the variables that are still contested.
    """
    gain, terms, penalty = program.gain.astype(float), program.terms, program.penalty
    excess = -program.bound.astype(float)
    value = gain >= 0

    def by_row(weights: Array) -> Array:
        return np.bincount(terms.row, weights, len(excess))

    def by_variable(weights: Array) -> Array:
        return np.bincount(terms.variable, weights, len(gain))

    while len(terms):
        least, most = excess - by_row(terms.sign < 0), excess + by_row(terms.sign > 0)
        # A row that is always broken is a plain cost, and one that never is has none.
        cost = penalty[terms.row] * terms.sign
        gain -= by_variable(cost * (least >= 0)[terms.row])
        value[terms.variable] = gain[terms.variable] >= 0
        in_doubt = ((least < 0) & (most > 0))[terms.row]
        terms, cost = terms[in_doubt], cost[in_doubt]

        on = gain - by_variable(np.maximum(cost, 0)) >= 0
        off = gain - by_variable(np.minimum(cost, 0)) < 0
        fixed = (on | off)[terms.variable]
        if not fixed.any():
            break
        excess += by_row(terms.sign * on[terms.variable])
        terms = terms[~fixed]
    return value, Program(gain, terms, -excess, penalty)


def _parts(program: Program) -> Array:
    """For each variable, the first variable that a chain of rows ties it to."""
    terms = program.terms
    part = np.arange(len(program.gain))
    while True:
        first = np.full(len(program.bound), len(part))
        np.minimum.at(first, terms.row, part[terms.variable])
        if (part[terms.variable] == first[terms.row]).all():
            return part
        np.minimum.at(part, part[terms.variable], first[terms.row])
        while (part != part[part]).any():
            part = part[part]


def _restricted(program: Program, variables: Array) -> Program:
    """The program of some whole parts, with its variables numbered in the order given."""
    index = np.full(len(program.gain), -1)
    index[variables] = np.arange(len(variables))
    terms = program.terms[index[program.terms.variable] >= 0]
    row, first = groups(terms.row)
    return Program(
        program.gain[variables],
        Terms(row, index[terms.variable], terms.sign),
        program.bound[terms.row[first]],
        program.penalty[terms.row[first]],
    )


def _try_all(program: Program, members: Array) -> Array:
    """Solves parts of one size together. `members` has each part's variables in a row."""
    count = members.shape[1]
    program = _restricted(program, members.ravel())
    terms = program.terms
    answers = _answers(count)
    coefficients = np.zeros((len(program.bound), count))
    coefficients[terms.row, terms.variable % count] = terms.sign
    part = np.zeros(len(program.bound), np.int64)
    part[terms.row] = terms.variable // count

    order = part.argsort()
    broken = np.maximum(coefficients[order] @ answers - program.bound[order, None], 0)
    cost = np.add.reduceat(program.penalty[order, None] * broken, groups(part[order])[1])
    return answers.T[(program.gain.reshape(-1, count) @ answers - cost).argmax(axis=1)]


@cache
def _answers(count: int) -> Array:
    """Columns from all ones down to all zeros, so the first best sets the earliest variables."""
    return (np.arange(2**count)[::-1] >> np.arange(count)[::-1, None] & 1).astype(float)
