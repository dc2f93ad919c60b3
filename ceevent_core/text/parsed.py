"""A batch of texts as arrays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ceevent_core.arrays import Array, bounds, ranges
from ceevent_core.text.normalize import decode, encode

_CLAUSE_ENDS = encode(",;:")
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64


@dataclass(frozen=True)
class Parsed:
    """Sentences laid end to end. A *position* is an index into `codes`."""

    # One entry for each position:
    codes: Array  # the normalized character
    origin: Array  # its offset in the user's text
    owned: Array  # false in the margin that a window shares with its neighbour
    # One entry for each sentence:
    length: Array
    document: Array  # its text's index in the batch
    discourse: Array  # ascending; equal for the sentences that are solved together

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def text(self) -> str:
        return decode(self.codes)

    @cached_property
    def bounds(self) -> Array:
        """Sentence i covers the positions from `bounds[i]` to `bounds[i + 1]`."""
        return bounds(self.length)

    @cached_property
    def sentence(self) -> Array:
        """Each position's sentence."""
        return np.arange(len(self.length)).repeat(self.length)

    @cached_property
    def clause(self) -> Array:
        """Each position's clause. A comma belongs to the clause that it ends."""
        begins = np.zeros(len(self), bool)
        begins[1:] = (self.codes[:-1] == _CLAUSE_ENDS[:, None]).any(axis=0)
        begins[self.bounds[:-1]] = True
        return begins.cumsum() - 1

    def sentences(self) -> list[str]:
        return [self.text[i:j] for i, j in pairwise(self.bounds.tolist())]

    def matches(self, pattern: re.Pattern[str], sentences: Array) -> tuple[Array, list[str]]:
        """Where `pattern` matches in these sentences, and what. No match spans two of them."""
        text, edges = self.text, self.bounds
        spans = zip(edges[sentences].tolist(), edges[sentences + 1].tolist(), strict=True)
        found = [match for start, end in spans for match in pattern.finditer(text, start, end)]
        return np.fromiter(map(re.Match.start, found), np.int64), list(map(re.Match.group, found))

    def beside(self, position: Array, step: int) -> Array:
        """The character `step` places on, or zero beyond the sentence."""
        sentence, other = self.sentence[position], position + step
        inside = (other >= self.bounds[sentence]) & (other < self.bounds[sentence + 1])
        return self.codes[other * inside] * inside

    def hashes(self, start: Array, end: Array) -> Array:
        """A 64-bit hash of each span's characters, the same wherever they stand."""
        sums, inverses = self._polynomial
        return (sums[end] - sums[start]) * inverses[start]

    @cached_property
    def _polynomial(self) -> tuple[Array, Array]:
        powers, inverses = (
            np.full(len(self) + 1, base, np.uint64).cumprod()
            for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        sums = np.zeros(len(self) + 1, np.uint64)
        np.cumsum(self.codes * powers[:-1], out=sums[1:])
        return sums, inverses

    def take(self, sentences: Array) -> "Parsed":
        """A batch of only these sentences."""
        _, at = ranges(self.bounds[sentences], self.bounds[sentences + 1])
        return Parsed(
            self.codes[at],
            self.origin[at],
            self.owned[at],
            self.length[sentences],
            self.document[sentences],
            self.discourse[sentences],
        )

    def split(self, size: int) -> Iterator["Parsed"]:
        """At least one piece, each of whole discourses and about `size` characters."""
        if len(self) <= size:
            yield self
            return
        piece = self.bounds[self.discourse.searchsorted(self.discourse)] // size
        for sentences in np.split(np.arange(len(piece)), np.flatnonzero(np.diff(piece)) + 1):
            yield self.take(sentences)
