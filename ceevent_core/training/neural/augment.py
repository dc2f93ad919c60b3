"""New sentences from labelled ones. A small network needs far more text than people label."""

import re
from dataclasses import replace

import numpy as np

from ceevent_core.arrays import Array, bounds, groups, overlaps, ranges
from ceevent_core.mentions import Mentions, Spans
from ceevent_core.text import Parsed
from ceevent_core.training.examples import Examples


def swapped(examples: Examples, share: float, random: np.random.Generator) -> Examples:
    """Replaces some arguments by others of the same role, and moves the labels to match."""
    parsed, triggers, arguments = examples.parsed, *vars(examples.labels).values()
    spans = Spans.concat([Spans(each.start, each.end) for each in (arguments, triggers)])
    span, first = groups(spans.key)
    free = np.ones(len(first), bool)  # an argument that touches no other label
    free[np.concatenate(overlaps(spans.start[first], spans.end[first]))] = False
    free[span[len(arguments) :]] = False
    old = arguments[first[free & (random.random(len(first)) < share)]]
    by_role = arguments[arguments.role.argsort(kind="stable")]
    new = by_role[random.integers(*by_role.role.searchsorted([old.role, old.role + 1]))]

    # The text is rebuilt from pieces: what precedes each replaced span, then its replacement.
    starts = np.column_stack([np.append(0, old.end), np.append(new.start, 0)]).ravel()
    ends = np.column_stack([np.append(old.start, len(parsed)), np.append(new.end, 0)]).ravel()
    codes = parsed.codes[ranges(starts, ends)[1]]
    growth = bounds((new.end - new.start) - (old.end - old.start))

    def moved(position: Array) -> Array:
        return position + growth[old.end.searchsorted(position, "right")]

    return Examples(
        replace(
            parsed,
            codes=codes,
            origin=np.arange(len(codes)),
            owned=np.ones(len(codes), bool),
            length=np.diff(moved(parsed.bounds)),
        ),
        Mentions(
            replace(triggers, start=moved(triggers.start), end=moved(triggers.end)),
            replace(arguments, start=moved(arguments.start), end=moved(arguments.end)),
        ),
    )


def recombined(examples: Examples, size: int, random: np.random.Generator) -> list[str]:
    """About `size` characters of sentences that begin like one and end like another, unlabelled."""
    made: list[str] = []
    while size > 0:
        sentences = _clauses(swapped(examples, 0.7, random).parsed)
        for first, second in random.integers(len(sentences), size=(len(sentences), 2)):
            head, tail = sentences[first], sentences[second]
            head = head[: random.integers(len(head))][-3:]
            made.append("".join(head + tail[random.integers(len(tail)) :][:3]))
            if (size := size - len(made[-1])) <= 0:
                break
    return made


def _clauses(parsed: Parsed) -> list[list[str]]:
    return [re.findall("[^,;]*[,;]|[^,;]+", sentence) for sentence in parsed.sentences()]
