"""The arrays that a network reads, the same in training and in extraction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ceevent_core.arrays import Array, ranges
from ceevent_core.roles.pairs import Pairs
from ceevent_core.text import Parsed

Feed = dict[str, Array]

ALPHABET = 0x10000  # characters beyond it share its last entry, which is unknown
# An alphabet keeps a pretrained encoder's marks under codes that no parsed text holds.
PAD, OPEN, CLOSE = range(3)


@dataclass(frozen=True)
class Shape:
    """A network's size. With no dilations, its encoder is a pretrained transformer."""

    width: int
    dilations: Sequence[int]
    bigrams: int  # hash buckets
    role_width: int
    role_dilations: Sequence[int]
    reach: tuple[int, int]


def encoder_feed(parsed: Parsed, alphabet: Array, shape: Shape) -> Feed:
    characters = alphabet[np.minimum(parsed.codes, ALPHABET - 1)].astype(np.int64)
    if not shape.dilations:
        return _padded(parsed, characters, alphabet)
    previous = np.roll(characters, 1)
    previous[parsed.bounds[:-1]] = 0
    return {
        "characters": characters,
        "bigrams": (previous * 1_000_003 + characters) * 7919 % shape.bigrams,
        **_neighbours(parsed.bounds, shape.dilations),
    }


def role_feed(pairs: Pairs, shape: Shape) -> Feed:
    return {
        "first": pairs.triggers.start,
        "last": pairs.triggers.end - 1,
        "type": pairs.triggers.type,
        "trigger": pairs.trigger,
        "position": pairs.position,
        "distance": pairs.distance,
        "between": pairs.between,
        **_neighbours(pairs.bounds, shape.role_dilations),
    }


def _neighbours(bounds: Array, dilations: Sequence[int]) -> Feed:
    """What each convolution reads. It stops at a run's edges, so runs pack without padding."""
    bounds = bounds.astype(np.int32)
    lengths = np.diff(bounds)
    first, last = bounds[:-1].repeat(lengths), (bounds[1:] - 1).repeat(lengths)
    at = np.arange(len(first), dtype=np.int32)
    return {
        f"around_{step}": np.stack(
            [np.maximum(at - step, first), at, np.minimum(at + step, last)], axis=1
        )
        for step in sorted(set(dilations))
    }


def _padded(parsed: Parsed, characters: Array, alphabet: Array) -> Feed:
    tokens = np.full((len(parsed.length), parsed.length.max() + 2), alphabet[PAD], np.int64)
    sentence, column = ranges(np.ones_like(parsed.length), parsed.length + 1)
    tokens[:, 0] = alphabet[OPEN]
    tokens[sentence, column] = characters
    tokens[np.arange(len(tokens)), parsed.length + 1] = alphabet[CLOSE]
    return {"tokens": tokens, "kept": sentence * tokens.shape[1] + column}
