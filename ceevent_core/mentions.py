"""What passes between the stages, a batch at a time. Positions index a `Parsed` batch."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ceevent_core.arrays import Array, Columns, groups

USUAL_ARGUMENT = 0.65  # about the confidence of a likely trigger's surest argument


@dataclass(frozen=True)
class Spans(Columns):
    start: Array
    end: Array

    @property
    def key(self) -> Array:
        """One integer for each span, ordered by start and then end."""
        return self.start.astype(np.int64) << 16 | self.end - self.start

    def moved(self, shift: Array | int) -> Self:
        return replace(self, start=self.start + shift, end=self.end + shift)

    def distinct(self) -> "Spans":
        return Spans(self.start, self.end)[groups(self.key)[1]]


@dataclass(frozen=True)
class Triggers(Spans):
    """(span, type) pairs, sorted by position and type."""

    type: Array
    log_odds: Array


@dataclass(frozen=True)
class Choices(Triggers):
    """The pairs among which the solver picks."""

    tagged: Array  # whether the CRF proposed the span


@dataclass(frozen=True)
class Arguments(Spans):
    """Role fillers, sorted by their trigger's row and then by position."""

    trigger: Array
    role: Array
    confidence: Array

    @classmethod
    def none(cls) -> "Arguments":
        return cls(*np.zeros((5, 0), np.int64))


@dataclass(frozen=True)
class Mentions:
    """Possible events: scored triggers, each with the arguments that it would have."""

    triggers: Triggers
    arguments: Arguments

    def select(self, chosen: Array) -> "Mentions":
        """Keeps the triggers where the mask `chosen` is true."""
        arguments = self.arguments[chosen[self.arguments.trigger]]
        renumbered = (chosen.cumsum() - 1)[arguments.trigger]
        return Mentions(self.triggers[chosen], replace(arguments, trigger=renumbered))

    def supported(self, weight: float) -> "Mentions":
        """Moves each trigger's log-odds by how sure its surest argument is, against the usual."""
        if not weight:
            return self
        surest = np.zeros(len(self.triggers))
        np.maximum.at(surest, self.arguments.trigger, self.arguments.confidence)
        log_odds = self.triggers.log_odds + weight * (surest - USUAL_ARGUMENT)
        return replace(self, triggers=replace(self.triggers, log_odds=log_odds))
