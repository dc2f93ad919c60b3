"""Tables for a terminal."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

if TYPE_CHECKING:
    from ceevent_core.corpora import Problems
    from ceevent_core.evaluation.scores import Scores


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell + " " * (w - _width(cell)) for cell, w in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())


def printable(text: str) -> str:
    """Users' text stays text: no line break or escape sequence reaches the terminal."""
    return "".join(filter(str.isprintable, text))


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text)


def print_scores(scores: "Scores") -> None:
    from ceevent_core.evaluation.scores import MEASURES

    rows = [
        [
            name,
            *(f"{value:5.1f}" for value in (counts.precision, counts.recall, counts.f1)),
            "{:.1f} to {:.1f}".format(*scores.interval(name)),
            meaning,
        ]
        for name, meaning in MEASURES.items()
        for counts in [scores[name]]
    ]
    print_table(["", "    P", "    R", "   F1", "95% interval", "right when these match"], rows)


def print_problems(problems: "Problems", outcome: str = "labels left out for") -> None:
    for problem in problems.found:
        print(printable(f"{problem.place}: {problem.kind}: {problem.detail}"), file=sys.stderr)
    for kind, count in Counter(problem.kind for problem in problems.found).items():
        print(f"{outcome} {kind}: {count}", file=sys.stderr)
