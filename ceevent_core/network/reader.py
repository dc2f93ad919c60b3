"""Triggers and arguments from a network's two graphs, whichever library runs them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ceevent_core import pointers
from ceevent_core.arrays import Array, cut, logit, sigmoid
from ceevent_core.mentions import Arguments, Triggers
from ceevent_core.network.inputs import Feed, Shape, encoder_feed, role_feed
from ceevent_core.roles.pairs import Pairs
from ceevent_core.text import Parsed
from ceevent_schemas.ontology import Ontology

Graph = Callable[[Feed], Sequence[Array]]

LONGEST_TRIGGER = 12
CACHED_ROWS = 3000  # a call on more would spill out of the processor's cache


@dataclass(frozen=True)
class Reader:
    ontology: Ontology
    shape: Shape
    alphabet: Array
    encoder: Graph  # gives each position's (start, stop, types...) log-odds, and its state
    roles: Graph  # gives each pair's (starts..., stops...) log-odds
    call_size: int  # about how many characters share a call of the encoder

    def triggers(self, parsed: Parsed, floor: float) -> tuple[Triggers, Array]:
        """The (span, type) pairs with a probability of `floor` or more, and the states."""
        log_odds, states = self._encode(parsed)
        limit = parsed.bounds[1:][parsed.sentence]
        spans, _, probability = pointers.decode(
            log_odds[:, :1], log_odds[:, 1:2], limit, LONGEST_TRIGGER, floor
        )
        joint = probability[:, None] * self._type_probabilities(log_odds[spans.start, 2:])
        row, type_ = np.nonzero(joint >= floor)
        return Triggers(spans.start[row], spans.end[row], type_, logit(joint[row, type_])), states

    def arguments(
        self, parsed: Parsed, states: Array, triggers: Triggers, floor: float
    ) -> Arguments:
        pairs = Pairs(parsed, triggers, self.shape.reach)
        if not (len(pairs) and self.ontology.roles):
            return Arguments.none()
        runs = cut(np.arange(len(triggers)), np.diff(pairs.bounds), 2 * CACHED_ROWS)
        feeds = (role_feed(pairs, states, self.shape, rows) for rows in runs)
        log_odds = np.concatenate([self.roles(feed)[0] for feed in feeds])
        roles = len(self.ontology.roles)
        return pairs.decode(log_odds[:, :roles], log_odds[:, roles:], floor)

    def _encode(self, parsed: Parsed) -> Sequence[Array]:
        runs = cut(np.arange(len(parsed.length)), parsed.length, self.call_size)
        pieces = map(parsed.take, runs) if len(runs) > 1 else [parsed]
        outputs = [self.encoder(encoder_feed(p, self.alphabet, self.shape)) for p in pieces]
        return [np.concatenate(output) for output in zip(*outputs, strict=True)]

    def _type_probabilities(self, log_odds: Array) -> Array:
        if self.ontology.overlapping:
            return sigmoid(log_odds)
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)
