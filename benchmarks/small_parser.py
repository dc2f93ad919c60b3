"""Train a small stanza parser, for machines that cannot download stanza's own Chinese model.

example:
  python benchmarks/small_parser.py $CEEVENT_DATA/ud_gsdsimp/*.conllu --output out/parser
"""

import argparse
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from stanza.models import parser, tagger
from stanza.utils.conll import CoNLL

from ceevent_core.text.normalize import normalize
from ceevent_core.text.parser import LANGUAGE, load_pipeline

SIZES = (
    f"--lang {LANGUAGE} --shorthand {LANGUAGE}_small --no_pretrain --device cpu --optim adam "
    "--lr 0.005 --num_layers 1 --hidden_dim 96 --deep_biaff_hidden_dim 48 --word_emb_dim 48 "
    "--char_emb_dim 48 --char_hidden_dim 64 --transformed_dim 64 --tag_emb_dim 32 "
    "--word_cutoff 2 --dropout 0.25 --word_dropout 0.1 --no_second_optim"
)
TRAINERS = {
    "pos": (tagger, "--batch_size 16 --composite_deep_biaff_hidden_dim 8"),
    "depparse": (parser, "--batch_size 400 --no_checkpoint --no_xpos --no_ufeats"),
}


def train(sentences: Sequence[str], dev: Sequence[str], output: Path, steps: int) -> None:
    """Takes sentences in CoNLL-U, and lays `output` out as stanza lays out its downloads."""
    with TemporaryDirectory() as work:
        files = {"--train_file": sentences, "--eval_file": dev}
        paths = []
        for option, content in files.items():
            Path(work, option).write_text("\n\n".join(content) + "\n\n", encoding="utf-8")
            paths += [option, str(Path(work, option))]
        for name, (module, options) in TRAINERS.items():
            schedule = f"--max_steps {steps} --eval_interval {max(1, steps // 3)}"
            saving = ["--save_dir", str(output / LANGUAGE / name), "--save_name", "small.pt"]
            module.main([*f"{SIZES} {options} {schedule}".split(), *paths, *saving])
            # New torch loads only its zip format safely, and stanza has just saved the old one.
            weights = output / LANGUAGE / name / "small.pt"
            torch.save(torch.load(weights, weights_only=False), weights)
    processors = dict.fromkeys(["tokenize", "pos", "lemma", "depparse"], "small")
    resources = {name: {"small": {}} for name in processors} | {"packages": {"default": processors}}
    (output / "resources.json").write_text(json.dumps({LANGUAGE: resources}))


def read_sentences(paths: Sequence[Path]) -> list[str]:
    """With their words as models see them, in half width and lower case."""

    def row(line: str) -> str:
        number, word, _, *rest = line.split("\t")
        return "\t".join([number, normalize(word), normalize(word), *rest[:-1], "_"])

    return [
        "\n".join(row(line) for line in sentence.splitlines() if not line.startswith("#"))
        for path in paths
        for sentence in path.read_text(encoding="utf-8").strip().split("\n\n")
    ]


def accuracy(folder: Path, sentences: Sequence[str]) -> dict[str, float]:
    """Given the right words, with the parser's own tags."""
    gold = CoNLL.conll2doc(input_str="\n\n".join(sentences) + "\n\n")
    found = load_pipeline(folder)([[word.text for word in s.words] for s in gold.sentences])
    pairs = list(zip(gold.iter_words(), found.iter_words(), strict=True))
    measures = {"UPOS": ["upos"], "UAS": ["head"], "LAS": ["head", "deprel"]}
    return {
        name: 100
        * sum(all(getattr(a, field) == getattr(b, field) for field in fields) for a, b in pairs)
        / len(pairs)
        for name, fields in measures.items()
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank", nargs="+", type=Path, help="CoNLL-U files")
    options.add_argument("--output", required=True, type=Path)
    options.add_argument("--steps", type=int, default=600)
    args = options.parse_args()
    logging.getLogger("stanza").setLevel(logging.INFO)
    sentences = read_sentences(args.treebank)
    test, dev = sentences[::10], sentences[1::20]
    train([s for s in sentences if s not in {*test, *dev}], dev, args.output, args.steps)
    scores = ", ".join(f"{name} {value:.1f}" for name, value in accuracy(args.output, test).items())
    print(f"On {len(test)} held-out sentences: {scores}")


if __name__ == "__main__":
    main()
