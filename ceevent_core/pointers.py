"""Spans from two outputs for each position: "a span starts here" and "the open span stops here".

A span's probability is that of its start, times that of stopping first at its last position. So
spans of different channels (roles) can nest, and every span has a probability of its own.
"""

from typing import NamedTuple

import numpy as np

from ceevent_core.arrays import Array, logit, ranges, sigmoid
from ceevent_core.mentions import Spans


def decode(
    starts: Array, stops: Array, limit: Array, longest: int, floor: float
) -> tuple[Spans, Array, Array]:
    """The spans whose probability is at least `floor`: `(spans, channel, probability)`.

    `starts` and `stops` are log-odds by position and channel. A span that starts at position i
    ends by `limit[i]`.
    """
    start, channel = np.divmod(np.flatnonzero(starts >= logit(np.array(floor))), starts.shape[1])
    last = limit[start] - 1
    # Follows every open span one position at a time; most stop within a few.
    open_, reached = np.arange(len(start)), sigmoid(starts[start, channel])
    found = [(open_[:0], start[:0], reached[:0])]
    for step in range(longest):
        if not len(open_):
            break
        at = start[open_] + step
        stopped = reached * np.where(at < last[open_], sigmoid(stops[at, channel[open_]]), 1)
        found.append((open_, at + 1, stopped))
        reached = reached - stopped
        alive = reached >= floor
        open_, reached = open_[alive], reached[alive]
    index, end, probability = map(np.concatenate, zip(*found, strict=True))
    rows = np.flatnonzero(probability >= floor)
    rows = rows[np.lexsort((end[rows], start[index[rows]]))]
    return Spans(start[index[rows]], end[rows]), channel[index[rows]], probability[rows]


class Targets(NamedTuple):
    """The probability, by position and channel, that a span starts, stops or goes on there."""

    start: Array
    stop: Array
    go_on: Array


def targets(spans: Spans, channel: Array, probability: Array, shape: tuple[int, int]) -> Targets:
    def mass(position: Array, span: Array) -> Array:
        cells = np.bincount(position * shape[1] + channel[span], probability[span], np.prod(shape))
        return np.minimum(cells, 1).astype(np.float32).reshape(shape)

    every = np.arange(len(spans))
    span, inside = ranges(spans.start, spans.end - 1)
    return Targets(mass(spans.start, every), mass(spans.end - 1, every), mass(inside, span))
