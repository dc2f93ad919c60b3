"""The one normalizer. A character becomes one character or none, so offsets map back exactly."""

import unicodedata
from functools import cache

import numpy as np
import opencc

from ceevent_core.arrays import Array

DROPPED = 1  # a control character, so no kept character folds to it
_INVISIBLE = {"Cc", "Cf", "Cs", "Me", "Mn", "Zl", "Zp", "Zs"}
# Valid in both scripts, but traditional text writes the first where simplified has the second.
_VARIANTS = str.maketrans("著瞭俱藉甦覆揹彷薰衞敍枱痺「」『』", "着了具借苏复背仿熏卫叙台痹“”‘’")

# Filled as characters are met. Threads that race write the same values.
_folded = np.zeros(0x110000, np.uint32)


def encode(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: Array) -> str:
    return codes.astype(np.uint32, copy=False).tobytes().decode("utf-32-le")


def fold(codes: Array) -> Array:
    """Simplified script, half width and lower case; spaces and invisible marks become `DROPPED`."""
    folded = _folded[codes]
    if not folded.all():
        for code in set(codes[folded == 0].tolist()):
            _folded[code] = _fold(chr(code))
        folded = _folded[codes]
    return folded


def normalize(text: str) -> str:
    """A word as models see it."""
    folded = fold(encode(text))
    return decode(folded[folded != DROPPED])


def _fold(char: str) -> int:
    if unicodedata.category(char) in _INVISIBLE:
        return DROPPED
    plain = unicodedata.normalize("NFKC", char).lower()
    simplified = _simplifier().convert(plain).translate(_VARIANTS)
    return ord(simplified if len(simplified) == 1 else char)


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
