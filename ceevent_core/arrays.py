"""Array operations on ragged data, which every stage uses in place of Python loops."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def bounds(lengths: Array) -> Array:
    """The n + 1 offsets at which n runs of these lengths begin and end."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(start: Array, end: Array) -> tuple[Array, Array]:
    """Every value of every `range(start[i], end[i])`, with its i: `(i, value)`."""
    lengths = end - start
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) + (start - bounds(lengths)[:-1])[owner]


def cut(items: Array, lengths: Array, size: int) -> list[Array]:
    """Cuts `items`, in their order, into runs whose `lengths` add up to about `size`."""
    run = (lengths[items].cumsum() - 1) // size
    if not len(run) or run[0] == run[-1]:
        return [items]
    return np.split(items, np.flatnonzero(np.diff(run)) + 1)


def groups(*keys: Array) -> tuple[Array, Array]:
    """Numbers the distinct rows of `keys` in sorted order: `(each row's group, first rows)`."""
    order = np.lexsort(keys[::-1])
    first = np.zeros(len(order), bool)
    first[:1] = True
    for key in keys:
        ordered = key[order]
        first[1:] |= ordered[1:] != ordered[:-1]
    group = np.empty(len(order), np.int64)
    group[order] = first.cumsum() - 1
    return group, order[first]


def overlaps(start: Array, end: Array) -> tuple[Array, Array]:
    """Every pair `(i, j)`, i < j, of spans that overlap. The spans are sorted by start."""
    return ranges(np.arange(1, len(start) + 1), start.searchsorted(end))


def lookup(keys: Array, queries: Array) -> Array:
    """Each query's index in the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(queries), -1)
    index = np.minimum(keys.searchsorted(queries), len(keys) - 1)
    return np.where(keys[index] == queries, index, -1)


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def logit(probability: Array) -> Array:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


@dataclass(frozen=True)
class Columns:
    """A record whose fields are arrays of one length. Indexing it selects rows."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @classmethod
    def concat(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))
