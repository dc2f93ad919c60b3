"""Dependency trees from stanza, over jieba's words. Its weights stay outside the model's folder."""

import json
import os
import threading
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.errors import UserError
from ceevent_core.store import digest
from ceevent_core.text.words import segment, tag_code

LANGUAGE = "zh-hans"
PROCESSORS = "tokenize,pos,lemma,depparse"
PARSER_FILE = "parser.json"
VARIABLE = "CEEVENT_PARSER"  # names the folder where it is not the one that training used
BATCH_WORDS = 2000  # bounds memory, which grows with the square of a sentence's length


@dataclass(frozen=True)
class Trees:
    """One entry for each word."""

    head: Array  # a word of the same sentence, or -1 for the root
    relation: Array  # see `tag_code`


_LOCK = threading.Lock()  # stanza makes no promise about threads
_TREES: WeakKeyDictionary[Batch, dict[Any, Trees]] = WeakKeyDictionary()  # parts share a parse


class Parser:
    """Loads once in a process, however many parts and models use it."""

    def __init__(self, folder: Path | None) -> None:
        """Without a folder, it is stanza's own Chinese model, where stanza keeps it."""
        _require_stanza()
        from stanza.resources.common import DEFAULT_MODEL_DIR

        self._folder = folder and str(folder.resolve())
        self._pipeline = load_pipeline(Path(self._folder or DEFAULT_MODEL_DIR))
        self._weights = [
            digest(Path(self._pipeline.config[f"{name}_model_path"]))
            for name in ("pos", "depparse")
        ]

    @classmethod
    def download(cls) -> "Parser":
        """stanza's own model. Only training calls this, so extraction stays offline."""
        _require_stanza()
        import stanza

        try:
            return cls(None)
        except UserError:
            try:
                stanza.download(LANGUAGE, processors=PROCESSORS)
            except Exception as error:  # from whichever HTTP library stanza uses
                raise UserError(
                    f"cannot download stanza's Chinese model ({type(error).__name__}); "
                    "name a folder that holds it with --parser DIR"
                ) from error
        return cls(None)

    def save(self, model: Path) -> None:
        (model / PARSER_FILE).write_text(
            json.dumps({"folder": self._folder, "weights": self._weights})
        )

    @classmethod
    def required_by(cls, model: Path) -> "Parser":
        """The parser that the model was trained with. No other will do."""
        saved = json.loads((model / PARSER_FILE).read_bytes())
        folder = os.environ.get(VARIABLE) or saved["folder"]
        advice = f"{model} was trained with a parser; set {VARIABLE} to that parser's folder"
        try:
            parser = cls(Path(folder) if folder else None)
        except UserError as error:
            raise UserError(f"{error}. {advice}") from error
        if parser._weights != saved["weights"]:
            raise UserError(f"{folder or 'stanza'} has another parser's weights. {advice}")
        return parser

    def trees(self, batch: Batch) -> Trees:
        with _LOCK:
            known = _TREES.setdefault(batch, {})
            if self._pipeline not in known:
                known[self._pipeline] = self._parse(batch)
            return known[self._pipeline]

    def _parse(self, batch: Batch) -> Trees:
        words, text = batch.once(segment), batch.parsed.text
        tokens = [text[i:j] for i, j in zip(words.start.tolist(), words.end.tolist(), strict=True)]
        first = words.start.searchsorted(batch.parsed.bounds)
        sentences = [tokens[i:j] for i, j in pairwise(first.tolist())]
        found = list(self._pipeline(sentences).iter_words()) if sentences else []
        head = np.array([word.head for word in found], np.int64)
        # Subtypes, as in nsubj:pass, differ among treebanks.
        relation = [tag_code(word.deprel.partition(":")[0]) for word in found]
        return Trees(
            np.where(head > 0, first[words.sentence] + head - 1, -1), np.array(relation, np.uint64)
        )


@cache
def load_pipeline(folder: Path) -> Any:
    import stanza

    try:
        return stanza.Pipeline(
            LANGUAGE,
            dir=str(folder),
            processors=PROCESSORS,
            tokenize_pretokenized=True,
            lemma_use_identity=True,  # Chinese words do not inflect
            depparse_batch_size=BATCH_WORDS,
            download_method=None,
            verbose=False,
        )
    except UnpicklingError as error:
        raise UserError(
            f"torch refuses to load the parser in {folder}: it is damaged, or in the format that "
            "stanza publishes and torch 2.16 dropped (pip install 'torch<2.16')"
        ) from error
    except (OSError, EOFError, ValueError, KeyError, RuntimeError) as error:
        raise UserError(
            f"{folder} holds no usable stanza parser: expected resources.json, "
            f"{LANGUAGE}/pos and {LANGUAGE}/depparse, as stanza.download leaves them"
        ) from error


def _require_stanza() -> None:
    if not find_spec("stanza"):
        raise UserError("the parser needs stanza: pip install 'ceevent[parser]'")
