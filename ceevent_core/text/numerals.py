"""Chinese numerals as dates spell them."""

import re

_DIGITS = str.maketrans("〇○零一二两三四五六七八九", "0001223456789")
_TENS = re.compile(r"(\d?)十(\d?)")


def in_digits(text: str) -> str:
    """二〇〇八年五月十二日 becomes 2008年5月12日."""
    return _TENS.sub(lambda tens: (tens[1] or "1") + (tens[2] or "0"), text.translate(_DIGITS))
