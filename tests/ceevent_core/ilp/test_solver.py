from itertools import product

import numpy as np
import pytest

from ceevent_core.ilp.highs import solve_with_highs
from ceevent_core.ilp.program import Program
from ceevent_core.ilp.solver import solve


def random_program(seed, variables):
    """Small numbers, so that ties are common."""
    random = np.random.default_rng(seed)
    program = Program.of(random.integers(-3, 4, variables))
    for _ in range(random.integers(0, 2 * variables)):
        members = random.choice(variables, random.integers(1, 4), replace=False)
        terms = [(np.zeros(1, int), np.array([v]), random.choice([1, -1])) for v in members]
        program.add_rows(1, random.integers(-1, 2), random.integers(1, 9), *terms)
    return program


@pytest.mark.parametrize("seed", range(150))
def test_the_answer_is_the_best_and_sets_the_earliest_variables(seed):
    program = random_program(seed, 7)
    best = max(product([0, 1], repeat=7), key=lambda v: (program.worth(np.array(v)), v))
    assert tuple(solve(program)) == best


@pytest.mark.parametrize("seed", range(25))
def test_the_shortcuts_equal_the_full_program_on_highs(seed):
    program = random_program(seed, 36)
    assert solve(program).tolist() == solve_with_highs(program).tolist()
