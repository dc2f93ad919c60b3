"""Each trigger paired with every position near it: the rows that role scorers score."""

from functools import cached_property

import numpy as np

from ceevent_core import pointers
from ceevent_core.arrays import Array, bounds, ranges
from ceevent_core.mentions import Arguments, Mentions, Spans, Triggers
from ceevent_core.text import Parsed

LONGEST_ARGUMENT = 48
# Exact up to 6 characters and coarser beyond; the sign gives the side.
_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 22, 30, 42, 60, 85])
DISTANCE_CLASSES = 2 * len(_DISTANCES) + 1
_DISTANCE_CLASS = _DISTANCES.searchsorted(np.arange(1000), "right")
_MOST_CLAUSES, _MOST_TRIGGERS = 4, 2
BETWEEN_CLASSES = 2 * (_MOST_CLAUSES + 1) * (_MOST_TRIGGERS + 1)


def measure_reach(labels: Mentions) -> tuple[int, int]:
    """How far before and after a trigger all but one in a hundred of its arguments stand."""
    arguments = labels.arguments
    triggers = labels.triggers[arguments.trigger]
    before, after = (
        int(np.percentile(np.append(distance, 0), 99)) + 4
        for distance in (triggers.start - arguments.start, arguments.end - triggers.end)
    )
    return max(before, 16), max(after, 16)


class Pairs:
    def __init__(self, parsed: Parsed, triggers: Triggers, reach: tuple[int, int]) -> None:
        self.parsed, self.triggers = parsed, triggers
        sentence = parsed.sentence[triggers.start]
        self.first = np.maximum(triggers.start - reach[0], parsed.bounds[sentence])
        self.limit = np.minimum(triggers.end + reach[1], parsed.bounds[sentence + 1])
        self.bounds = bounds(self.limit - self.first)
        self.trigger, self.position = ranges(self.first, self.limit)

    def __len__(self) -> int:
        return len(self.position)

    @cached_property
    def distance(self) -> Array:
        """The class of each position's distance from its trigger."""
        before = np.maximum(self._start - self.position, 0)
        after = np.maximum(self.position - (self.triggers.end - 1)[self.trigger], 0)
        return len(_DISTANCES) + _DISTANCE_CLASS[after] - _DISTANCE_CLASS[before]

    @cached_property
    def between(self) -> Array:
        """The class of what lies between: the side, clause edges and other likely triggers."""
        likely = np.zeros(len(self.parsed), bool)
        likely[self.triggers.start[self.triggers.log_odds > 0]] = True
        clauses, triggers = (
            np.minimum(np.abs(count[self.position] - count[self._start]), most)
            for count, most in (
                (self.parsed.clause, _MOST_CLAUSES),
                (likely.cumsum(), _MOST_TRIGGERS),
            )
        )
        return (clauses * (_MOST_TRIGGERS + 1) + triggers) * 2 + (self.position < self._start)

    @cached_property
    def _start(self) -> Array:
        return self.triggers.start[self.trigger]

    def decode(self, starts: Array, stops: Array, floor: float) -> Arguments:
        """Reads arguments off log-odds by pair and role."""
        limit = self.bounds[1:][self.trigger]
        rows, role, probability = pointers.decode(starts, stops, limit, LONGEST_ARGUMENT, floor)
        start = self.position[rows.start]
        end = start + rows.end - rows.start
        return Arguments(start, end, self.trigger[rows.start], role, probability)

    def targets(self, arguments: Arguments, roles: int) -> pointers.Targets:
        """The inverse of `decode`. Arguments out of reach are left out."""
        owner = arguments.trigger
        near = arguments[
            (arguments.start >= self.first[owner]) & (arguments.end <= self.limit[owner])
        ]
        shift = (self.bounds[:-1] - self.first)[near.trigger]
        rows = Spans(near.start + shift, near.end + shift)
        return pointers.targets(rows, near.role, near.confidence, (len(self), roles))
