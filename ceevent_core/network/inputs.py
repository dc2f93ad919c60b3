"""The arrays that a network reads, the same in training and in extraction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ceevent_core.arrays import Array, ranges
from ceevent_core.roles.pairs import Pairs
from ceevent_core.text import Parsed

Feed = dict[str, Array]

ALPHABET = 0x10000  # characters beyond it share its last entry, which is unknown
# An alphabet keeps a pretrained encoder's marks under codes that no parsed text holds.
PAD, OPEN, CLOSE = range(3)
CONTEXT_STEPS = (1, 2, 4, 8, 16, 32)  # together they reach 64 characters to each side


@dataclass(frozen=True)
class Shape:
    """A network's size. With no dilations, its encoder is a pretrained transformer."""

    width: int
    dilations: Sequence[int]
    bigrams: int  # hash buckets
    role_width: int
    role_dilations: Sequence[int]
    reach: tuple[int, int]
    context: int = 0  # features that a small network gathers from the rest of the sentence

    def steps(self, dilations: Sequence[int]) -> list[int]:
        """The distances at which a stack of convolutions reads, its context included."""
        return sorted({*dilations, *(CONTEXT_STEPS if self.context else ())})


def encoder_feed(parsed: Parsed, alphabet: Array, shape: Shape) -> Feed:
    characters = alphabet[np.minimum(parsed.codes, ALPHABET - 1)].astype(np.int64)
    if not shape.dilations:
        return _padded(parsed, characters, alphabet)
    previous = np.append(0, characters[:-1])
    previous[parsed.bounds[:-1]] = 0
    return {
        "characters": characters,
        "bigrams": (previous * 1_000_003 + characters) * 7919 % shape.bigrams,
        **_neighbours(parsed.bounds, shape.steps(shape.dilations)),
    }


def role_feed(pairs: Pairs, states: Any, shape: Shape, rows: Array | None = None) -> Feed:
    """For a run of consecutive `rows` of the triggers, or for all of them."""
    rows = np.arange(len(pairs.triggers)) if rows is None else rows
    triggers, bounds = pairs.triggers[rows], pairs.bounds[rows[0] : rows[-1] + 2]
    own, base = slice(bounds[0], bounds[-1]), pairs.first[rows[0]]
    return {
        "states": states[base : pairs.limit[rows].max()],
        "first": triggers.start - base,
        "last": triggers.end - 1 - base,
        "type": triggers.type,
        "trigger": pairs.trigger[own] - rows[0],
        "position": pairs.position[own] - base,
        "distance": pairs.distance[own],
        "between": pairs.between[own],
        **_neighbours(bounds - bounds[0], shape.steps(shape.role_dilations)),
    }


def _neighbours(bounds: Array, steps: Sequence[int]) -> Feed:
    """What each convolution reads. It stops at a run's edges, so runs pack without padding."""
    bounds = bounds.astype(np.int32)
    lengths = np.diff(bounds)
    first, last = bounds[:-1].repeat(lengths), (bounds[1:] - 1).repeat(lengths)
    at = np.arange(len(first), dtype=np.int32)
    return {
        f"around_{step}": np.stack(
            [np.maximum(at - step, first), at, np.minimum(at + step, last)], axis=1
        )
        for step in steps
    }


def _padded(parsed: Parsed, characters: Array, alphabet: Array) -> Feed:
    tokens = np.full((len(parsed.length), parsed.length.max() + 2), alphabet[PAD], np.int64)
    sentence, column = ranges(np.ones_like(parsed.length), parsed.length + 1)
    tokens[:, 0] = alphabet[OPEN]
    tokens[sentence, column] = characters
    tokens[np.arange(len(tokens)), parsed.length + 1] = alphabet[CLOSE]
    return {"tokens": tokens, "kept": sentence * tokens.shape[1] + column}
