"""A table-only model, from lines of `type: trigger words` and no labels."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ceevent_core.candidates.listed import FILE
from ceevent_core.corpora.spelling import spellings
from ceevent_core.decoding import read_text
from ceevent_core.errors import UserError
from ceevent_core.recipes import WORD_LIST
from ceevent_core.text.normalize import normalize
from ceevent_core.training.card import word_list_card
from ceevent_core.training.publish import check_output, manifest_of, publish, work_folder
from ceevent_schemas.ontology import Ontology

LONGEST_WORD = 20
_LINE = re.compile(r"([^:：\t]+)[:：\t]([^:：]*)")
_WORD = re.compile(r"""[^\s,，、;；/|。.\[\]"'“”]+""")


def read_word_lists(paths: Sequence[Path]) -> dict[str, list[str]]:
    """Each type's words. A type may take several lines, and `#` starts a comment."""
    lines = []
    for path in paths:
        for number, line in enumerate(read_text(path).splitlines(), 1):
            if not (line := line.partition("#")[0].strip()):
                continue
            entry = _LINE.fullmatch(line)
            own = list(filter(normalize, _WORD.findall(entry[2]))) if entry else []
            if not entry or not own or max(map(len, own)) > LONGEST_WORD:
                raise UserError(
                    f"{path}:{number}: found {line[:30]!r}; expected one type and its trigger "
                    f"words of up to {LONGEST_WORD} characters, as in '火灾: 起火, 失火'"
                )
            lines.append((entry[1].strip(), own))
    if not lines:
        raise UserError(f"{paths[0]} is empty; expected lines such as '火灾: 起火, 失火'")
    spelling = spellings(type_ for type_, _ in lines)
    words: dict[str, list[str]] = defaultdict(list)
    for type_, own in lines:
        words[spelling[type_]] += own
    return {type_: list(dict.fromkeys(own)) for type_, own in words.items()}


def write_word_model(words: dict[str, list[str]], output: Path, about: str = "") -> None:
    check_output(output)
    types_of: dict[str, list[str]] = defaultdict(list)
    for type_, own in words.items():
        for word in dict.fromkeys(map(normalize, own)):
            types_of[word].append(type_)
    folder = work_folder(output) / "words"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / FILE).write_text(json.dumps(types_of, ensure_ascii=False), encoding="utf-8")
    is_shared = any(len(types) > 1 for types in types_of.values())
    ontology = Ontology("listed", {type_: [] for type_ in words}, is_shared)
    manifest = manifest_of(folder, output, WORD_LIST, ontology, [], about)
    publish(folder, output, manifest, word_list_card(manifest, about, words))
