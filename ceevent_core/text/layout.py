"""Where white space ends a headline or a paragraph, as opposed to wrapping a line."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from ceevent_core.text.normalize import normalize

_GAP = re.compile(r"[\t\f\u3000\u2029]|\n[ \r]*\n|(?<=\S)[ \xa0]{2,}(?=\S)")
_PROSE = re.compile("[，,。；;]")
_DATELINE = re.compile("(新[华華]|中新|本[报報]).{0,18}[电電讯訊]")
_WIDEST_WRAP = 160
_SLACK = 3  # wrapped lines differ by an indent or by hanging punctuation


def breaks(text: str) -> list[int]:
    """Offsets in `text` that no sentence crosses."""
    return [*(gap.end() for gap in _GAP.finditer(text)), *_line_breaks(text)]


def _line_breaks(text: str) -> Iterator[int]:
    has_sentences = "。" in text
    offset = wrap_width = 0
    for line, following in pairwise(text.splitlines(keepends=True)):
        is_first, offset = offset == 0, offset + len(line)
        this, after = line.strip(), following.strip()
        is_headline = is_first and _DATELINE.match(after)
        if is_headline or not this or not after or len(this) > _WIDEST_WRAP:
            yield offset
        elif _is_full(line.rstrip(), after, 0 if is_first else _SLACK) and (
            wrap_width
            or _PROSE.search(this)
            or (has_sentences and _is_full(after, this, _SLACK) and after[-1] not in "。！？")
            or normalize(this[-1] + after[0]) in _common_words()
        ):
            wrap_width = max(wrap_width, len(this)) if has_sentences else 0
        elif len(after) > wrap_width + _SLACK or following[0].isspace():
            yield offset


def _is_full(line: str, following: str, slack: int) -> bool:
    """A wrapper fills a line before it starts the next. Some count characters, others columns."""
    line = line.lstrip() if slack else line
    return len(line) + slack >= len(following) or _columns(line) + 2 * slack >= _columns(following)


def _columns(line: str) -> int:
    return len(line.encode("gbk", "replace"))


def jieba_dictionary() -> Path:
    """Found without importing jieba, which is slow. Each line is `word frequency tag`."""
    spec = find_spec("jieba")
    assert spec and spec.origin
    return Path(spec.origin).with_name("dict.txt")


@cache
def _common_words() -> frozenset[str]:
    entries = jieba_dictionary().read_text(encoding="utf-8")
    return frozenset(re.findall(r"\n(\S\S) \d{3}", entries))
