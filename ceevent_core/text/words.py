"""jieba's words, with the parts of speech that its dictionary gives them."""

import sys
import warnings
from dataclasses import dataclass
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from ceevent_core.arrays import Array, bounds
from ceevent_core.text.layout import jieba_dictionary
from ceevent_core.text.parsed import Parsed

with warnings.catch_warnings(action="ignore"):  # old escapes and pkg_resources
    import jieba

_SHAPES = ("m", "eng", "unknown")  # the tags of words that the dictionary lacks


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

    def fit(self, start: Array, end: Array) -> Array:
        """A class for how each span lies on the words: which edges meet, and how many it covers."""
        first, last = self.at[start], self.at[end - 1]
        edges = (self.start[first] == start) + 2 * (self.end[last] == end)
        return edges + 4 * np.minimum(last - first, 2)

    def tagged(self, *prefixes: str) -> Array:
        """A mask of the words whose tag starts with one of these."""
        codes = [code for code, name in tag_names().items() if name.startswith(prefixes)]
        return np.isin(self.tag, codes)


def tag_code(tag: str) -> int:
    return crc32(tag.encode())


@cache
def tag_names() -> dict[int, str]:
    return {tag_code(tag): tag for tag in {*_dictionary()[1].values(), *_SHAPES}}


def dictionary_tag(word: str) -> str:
    """Empty for a word that the dictionary lacks."""
    return _dictionary()[1].get(word, "")


def segment(parsed: Parsed) -> Words:
    tokenizer, _ = _dictionary()
    words = [word for sentence in parsed.sentences() for word in tokenizer.cut(sentence)]
    edges = bounds(np.fromiter(map(len, words), np.int64, len(words)))
    start, end = edges[:-1], edges[1:]
    tag = np.fromiter(map(_tag, words), np.uint64, len(words))
    at = np.arange(len(words)).repeat(end - start)
    return Words(start, end, parsed.hashes(start, end), tag, parsed.sentence[start], at)


@lru_cache(2**16)
def _tag(word: str) -> int:
    # jieba.posseg guesses the tags of unknown words too, but takes five times as long.
    return tag_code(dictionary_tag(word) or _shape(word))


def _shape(word: str) -> str:
    if word[0].isdigit():
        return "m"
    return word if not word.isalnum() else "eng" if word.isascii() else "unknown"


@cache
def _dictionary() -> tuple[jieba.Tokenizer, dict[str, str]]:
    """A private tokenizer: the global one is the user's, and caches in a shared folder."""
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(jieba_dictionary().open("rb"))
    tokenizer.initialized = True
    entries = jieba_dictionary().read_text(encoding="utf-8").split()
    return tokenizer, dict(zip(entries[::3], map(sys.intern, entries[2::3]), strict=True))
