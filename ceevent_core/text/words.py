"""jieba's words, with the parts of speech that its dictionary gives them."""

import warnings
from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np

from ceevent_core.arrays import Array, bounds
from ceevent_core.text.layout import jieba_dictionary
from ceevent_core.text.parsed import Parsed

with warnings.catch_warnings(action="ignore"):  # old escapes and pkg_resources
    import jieba


@dataclass(frozen=True)
class Words:
    start: Array
    end: Array
    hash: Array
    tag: Array  # see `tag_code`
    sentence: Array
    at: Array  # each position's word

    def beside(self, column: Array, word: Array, step: int) -> Array:
        """`column` at the word `step` places on, or zero beyond the sentence."""
        other = np.clip(word + step, 0, len(column) - 1)
        inside = (other == word + step) & (self.sentence[other] == self.sentence[word])
        return column[other] * inside


def tag_code(tag: str) -> int:
    return crc32(tag.encode())


def segment(parsed: Parsed) -> Words:
    tokenizer, tags = _dictionary()
    words = [word for sentence in parsed.sentences() for word in tokenizer.cut(sentence)]
    edges = bounds(np.fromiter(map(len, words), np.int64, len(words)))
    start, end = edges[:-1], edges[1:]
    # jieba.posseg guesses the tags of unknown words too, but takes five times as long.
    tag = np.fromiter((tags.get(w) or _shape(w) for w in words), np.uint64, len(words))
    at = np.arange(len(words)).repeat(end - start)
    return Words(start, end, parsed.hashes(start, end), tag, parsed.sentence[start], at)


def _shape(word: str) -> int:
    if not word.isalnum():
        return tag_code("m" if word[0].isdigit() else word)
    return tag_code("m" if word[0].isdigit() else "eng" if word.isascii() else "unknown")


@cache
def _dictionary() -> tuple[jieba.Tokenizer, dict[str, int]]:
    """A private tokenizer: the global one is the user's, and caches in a shared folder."""
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(jieba_dictionary().open("rb"))
    tokenizer.initialized = True
    entries = jieba_dictionary().read_text(encoding="utf-8").split()
    return tokenizer, dict(zip(entries[::3], map(cache(tag_code), entries[2::3]), strict=True))
