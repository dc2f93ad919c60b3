"""Cuts texts into sentences, long sentences into windows and long documents into discourses."""

from collections.abc import Sequence

import numpy as np

from ceevent_core.arrays import Array, bounds, groups, ranges
from ceevent_core.text import layout
from ceevent_core.text.normalize import DROPPED, encode, fold
from ceevent_core.text.parsed import Parsed

WINDOW = 300  # a longer sentence is read in overlapping windows of at most this length
MARGIN = 50  # the context that a window has on each side of the part that it owns
DISCOURSE = 5000

_OTHER, _HAN, _FOREIGN, _STOP, _CLOSER = range(5)
_KINDS = np.zeros(0x110000, np.uint8)
_KINDS[0x3400:0xA000] = _KINDS[0x20000:0x32400] = _HAN
_KINDS[0x3041:0x30FB] = _KINDS[0xAC00:0xD7A4] = _FOREIGN  # kana and hangul
_KINDS[encode("。!?")] = _STOP
_KINDS[encode("”’)》】")] = _CLOSER


def parse(texts: Sequence[str]) -> Parsed:
    """The Chinese sentences of `texts`. Other sentences hold no events and are left out."""
    text_bounds = bounds(np.fromiter(map(len, texts), np.int64, len(texts)))
    folded = fold(encode("".join(texts)))
    kept = np.flatnonzero(folded != DROPPED)
    codes = folded[kept]
    kinds = _KINDS[codes]

    breaks = [
        base + offset
        for base, text in zip(text_bounds.tolist(), texts, strict=False)
        for offset in (0, *layout.breaks(text))
    ]
    start, end = _sentences(kinds, kept.searchsorted(breaks))
    chinese = _is_chinese(kinds, start, end)
    start, end, owned_start, owned_end = _windows(start[chinese], end[chinese])

    document = text_bounds.searchsorted(kept[start], "right") - 1
    window, at = ranges(start, end)
    return Parsed(
        codes=codes[at],
        origin=kept[at] - text_bounds[document][window],
        owned=(at >= owned_start[window]) & (at < owned_end[window]),
        length=end - start,
        document=document,
        discourse=_discourses(document, start, kept.searchsorted(text_bounds)),
    )


def _sentences(kinds: Array, breaks: Array) -> tuple[Array, Array]:
    edge = np.zeros(len(kinds) + 1, bool)
    # A sentence ends after a run of stops and closing quotes that holds a stop.
    plain = np.append(np.flatnonzero(kinds < _STOP), len(kinds))
    edge[plain[plain.searchsorted(np.flatnonzero(kinds == _STOP))]] = True
    edge[breaks] = edge[-1] = True
    edges = np.flatnonzero(edge)
    return edges[:-1], edges[1:]


def _is_chinese(kinds: Array, start: Array, end: Array) -> Array:
    han, foreign = bounds(kinds == _HAN), bounds(kinds == _FOREIGN)
    # Japanese has Han characters too, but never without a good share of kana.
    return han[end] - han[start] > 6 * (foreign[end] - foreign[start])


def _windows(start: Array, end: Array) -> tuple[Array, Array, Array, Array]:
    """Each window's start and end, and those of the part that it owns."""
    length = end - start
    count = np.where(length <= WINDOW, 1, -(-length // (WINDOW - 2 * MARGIN)))
    sentence, index = ranges(np.zeros_like(count), count)
    start, end, length, count = start[sentence], end[sentence], length[sentence], count[sentence]
    owned_start = start + length * index // count
    owned_end = start + length * (index + 1) // count
    return (
        np.maximum(owned_start - MARGIN, start),
        np.minimum(owned_end + MARGIN, end),
        owned_start,
        owned_end,
    )


def _discourses(document: Array, start: Array, text_bounds: Array) -> Array:
    """Cuts each document into equal parts, at the sentence edges nearest to them."""
    length = np.diff(text_bounds)[document]
    parts = np.maximum(1, np.round(length / DISCOURSE)).astype(np.int64)
    return groups(document, (start - text_bounds[document]) * parts // length)[0]
