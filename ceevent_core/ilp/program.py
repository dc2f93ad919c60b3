"""A program over binary variables, in which every constraint has a price and none is absolute.

    maximize  gain . v  -  sum over rows of  penalty * max(0, coefficients . v - bound)

So it is never infeasible. Numbers are integers, and among equal answers the one that sets the
earliest variable wins, so there is exactly one.
"""

from dataclasses import dataclass

import numpy as np

from ceevent_core.arrays import Array, Columns


@dataclass(frozen=True)
class Terms(Columns):
    row: Array
    variable: Array
    sign: Array  # the coefficient: 1 or -1


@dataclass
class Program:
    gain: Array
    terms: Terms
    bound: Array
    penalty: Array

    @classmethod
    def of(cls, gain: Array) -> "Program":
        none = np.zeros(0, np.int64)
        return cls(gain, Terms(none, none, none), none, none)

    def add_variables(self, gain: Array) -> Array:
        self.gain = np.concatenate([self.gain, gain])
        return np.arange(len(self.gain) - len(gain), len(self.gain))

    def add_rows(
        self, count: int, bound: int, penalty: Array | int, *terms: tuple[Array, Array, int]
    ) -> None:
        """Each term is `(rows, variables, sign)`, with the rows numbered from zero."""
        if not count:
            return
        added = [Terms(row + len(self.bound), v, np.full(len(v), sign)) for row, v, sign in terms]
        self.terms = Terms.concat([self.terms, *added])
        self.bound = np.concatenate([self.bound, np.full(count, bound)])
        self.penalty = np.concatenate([self.penalty, np.full(count, penalty)])

    def add_pairs(
        self, first: Array, sign: int, second: Array, bound: int, penalty: Array | int
    ) -> None:
        """One row for each `first + sign * second <= bound`."""
        rows = np.arange(len(first))
        self.add_rows(len(rows), bound, penalty, (rows, first, 1), (rows, second, sign))

    def paid(self, answer: Array) -> Array:
        """The penalty that `answer` pays in each row."""
        terms = self.terms
        totals = np.bincount(terms.row, terms.sign * answer[terms.variable], len(self.bound))
        return self.penalty * np.maximum(totals - self.bound, 0)

    def worth(self, answer: Array) -> int:
        return int(self.gain @ answer - self.paid(answer).sum())
