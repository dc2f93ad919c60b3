"""Tongyici Cilin, extended edition. Users supply the file."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ceevent_core.decoding import read_text
from ceevent_core.errors import UserError
from ceevent_core.text.normalize import DROPPED, decode, encode, fold

# After the code, = marks synonyms, # related words and @ a word that stands alone.
_GROUP = re.compile(r"([a-z]{2}\d\d)[a-z]\d\d([=#@])(.*)")


@dataclass(frozen=True)
class Thesaurus:
    classes: dict[str, str]  # word -> the class of its first sense, as in hf08
    synonyms: dict[str, list[str]]

    @classmethod
    def read(cls, path: Path) -> "Thesaurus":
        classes: dict[str, str] = {}
        synonyms: dict[str, list[str]] = defaultdict(list)
        for number, line in enumerate(read_text(path).splitlines(), 1):
            plain = decode(fold(encode(line))).replace(chr(DROPPED), " ").strip()
            if not plain:
                continue
            if not (group := _GROUP.fullmatch(plain)):
                raise UserError(
                    f"{path}, line {number}: found {line[:20]!r}; "
                    "expected a line of Cilin, as in 'Aa01A01= 人 士 人物'"
                )
            words = group[3].split()
            for word in words:
                classes.setdefault(word, group[1])
                synonyms[word] += words if group[2] == "=" else []
        if not classes:
            raise UserError(f"{path} is empty; expected Cilin, with one group of words a line")
        return cls(classes, dict(synonyms))
