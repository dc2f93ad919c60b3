"""A list of words, looked up for a whole batch at once."""

from collections.abc import Iterable

import numpy as np

from ceevent_core.arrays import Array, lookup
from ceevent_core.mentions import Spans
from ceevent_core.text.normalize import encode
from ceevent_core.text.parsed import Parsed


class Lexicon:
    def __init__(self, words: Iterable[str]) -> None:
        """The words are normalized and distinct."""
        listed = list(words)
        codes, lengths = encode("".join(listed)), np.array([len(w) for w in listed], np.int64)
        joined = Parsed(codes, codes, codes, lengths, lengths, lengths)
        hashes = joined.hashes(joined.bounds[:-1], joined.bounds[1:])
        self._sorted = np.sort(hashes)
        self._index = np.append(hashes.argsort(), -1)
        initials = codes[joined.bounds[:-1]]
        self._initials = {int(n): np.unique(initials[lengths == n]) for n in np.unique(lengths)}

    def index(self, parsed: Parsed, spans: Spans) -> Array:
        """Each span's place in the list, or -1."""
        return self._index[lookup(self._sorted, parsed.hashes(spans.start, spans.end))]

    def occurrences(self, parsed: Parsed) -> Spans:
        """Every place where a word stands, inside other words too."""
        found = [Spans(*np.zeros((2, 0), np.int64))]
        for length, initials in self._initials.items():
            start = np.flatnonzero(np.isin(parsed.codes, initials, kind="table"))
            start = start[start + length <= parsed.bounds[parsed.sentence[start] + 1]]
            found.append(Spans(start, start + length))
        spans = Spans.concat(found)
        return spans[self.index(parsed, spans) >= 0]


def quote(parsed: Parsed, spans: Spans) -> list[str]:
    return [parsed.text[i:j] for i, j in zip(spans.start.tolist(), spans.end.tolist(), strict=True)]
