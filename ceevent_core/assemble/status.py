"""Whether an event happened: a linear model over the cue words nearest to its trigger.

One set of weights serves every model, since the cues do not depend on the event's type.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.linear import Linear, hashed_rows
from ceevent_core.mentions import Spans
from ceevent_core.text import Parsed

STATUSES = ("actual", "negated", "cancelled", "possible")
WEIGHTS = Path(__file__).with_name("status.npz")

_NEAREST = np.arange(-4, 2)[:, None]  # four cues before the trigger, and two from it on
_BEFORE, _AFTER = 3, 4  # the rows of the two closest
_DISTANCES = np.array([1, 2, 4, 7, 12, 20, 35])
_AROUND = np.array([-2, -1, 0, 1])[:, None]


def statuses(parsed: Parsed, triggers: Spans) -> list[str]:
    """Without a cue in its sentence, an event is actual."""
    numbers = np.zeros(len(triggers), np.int64)
    cued, features = describe(parsed, triggers)
    if len(cued):
        numbers[cued] = _classifier().likeliest(features)
    return [STATUSES[number] for number in numbers.tolist()]


def describe(parsed: Parsed, triggers: Spans) -> tuple[Array, Array]:
    """The rows of the triggers that have a cue in their sentence, and those rows' features."""
    pattern, entries = _lexicon()
    sentence = parsed.sentence[triggers.start]
    at, words = parsed.matches(pattern, np.array(sorted(set(sentence.tolist())), np.int64))
    cues = np.array([entries[word] for word in words], np.int64).reshape(-1, 3)
    at, cues = at[is_cue := cues[:, 0] > 0], cues[is_cue]
    if not len(at):
        return at, at
    first, last = at.searchsorted([parsed.bounds[sentence], parsed.bounds[sentence + 1]])
    cued = np.flatnonzero(first < last)
    start, end, sentence = triggers.start[cued], triggers.end[cued], sentence[cued]

    cue = at.searchsorted(start) + _NEAREST
    present = (cue >= first[cued]) & (cue < last[cued])
    cue *= present
    (kind, word, length), at = cues.T[:, cue], at[cue]
    distance = _DISTANCES.searchsorted(np.maximum(start - at - length, at - end), "right")
    clauses = np.minimum(abs(parsed.clause[at] - parsed.clause[start]), 2)
    # 的 ends a cue's scope: in 没有刹车的货车撞上护栏, the crash is actual.
    modifiers = (parsed.codes == ord("的")).cumsum()
    cut_off = (modifiers[at] != modifiers[start]) & (clauses == 0)
    placed, word = kind * 3 + clauses, word * 2 + (clauses > 0)
    following = parsed.codes.take(at + length, mode="clip") * (clauses == 0)
    following *= at + length < parsed.bounds[sentence + 1]
    by_cue = [placed, placed * 8 + distance, placed * 2 + cut_off, word, word * 2 + (distance > 2)]
    by_cue = np.array([*by_cue, word << 21 | following]) * present

    edge = np.where(_AROUND < 0, start, end) + _AROUND
    inside = (edge >= parsed.bounds[sentence]) & (edge < parsed.bounds[sentence + 1])
    far, left, right, beyond = parsed.codes.take(edge, mode="clip").astype(np.int64) * inside
    before, initial = by_cue[0, _BEFORE] << 21, parsed.codes[start].astype(np.int64)
    others = [
        *(before | by_cue[0, row] for row in (_BEFORE - 1, _AFTER)),
        *(left, far << 21 | left, right, right << 21 | beyond, before | right),
        *(initial, initial << 21 | parsed.codes[end - 1]),
        parsed.codes[parsed.bounds[sentence + 1] - 1] == ord("?"),
    ]
    return cued, hashed_rows(np.concatenate([by_cue.reshape(-1, len(cued)), others]))


@cache
def _lexicon() -> tuple[re.Pattern[str], dict[str, tuple[int, int, int]]]:
    """A pattern for the longest cue, and each cue's kind, number and length."""
    lines = WEIGHTS.with_name("cues.txt").read_text(encoding="utf-8")
    kinds: dict[str, int] = {}
    entries: dict[str, tuple[int, int, int]] = {}
    for kind, words in re.findall(r"^(\w+): (.*)", lines, re.MULTILINE):
        for word in words.split():
            entries[word] = kinds.setdefault(kind, len(kinds)), len(entries) + 1, len(word)
    # Branching on the first character keeps the scan fast.
    endings: dict[str, list[str]] = {}
    for word in sorted(entries, key=len, reverse=True):
        endings.setdefault(word[0], []).append(word[1:])
    return re.compile("|".join(f"{c}(?:{'|'.join(own)})" for c, own in endings.items())), entries


@cache
def _classifier() -> Linear:
    return Linear(WEIGHTS)
