"""Train a model on labelled documents.

A corpus is a file or a folder: CEC's XML, FewFC, or JSON Lines with
{"text": ..., "events": [{"type", "start", "end", "arguments": [{"role", "start", "end"}]}]}.
An interrupted run goes on from its last checkpoint when the same command is given again.

example:
  ceevent train my.jsonl --output my-model
"""

import argparse
from dataclasses import replace
from pathlib import Path

from ceevent_core.recipes import RECIPES
from ceevent_pipelines.cli.reports import print_problems, print_scores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="labelled files or folders")
    parser.add_argument("--output", required=True, type=Path, metavar="DIR", help="the new model")
    parser.add_argument(
        "--dev",
        action="append",
        metavar="CORPUS",
        help="documents to tune on (default: an eighth of the corpus, set aside)",
    )
    parser.add_argument(
        "--recipe", choices=RECIPES, default="fast", help="what to train (default: %(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0, help="for every random choice (default: 0)")


def run(args: argparse.Namespace) -> None:
    from ceevent_core.corpora import Problems, read_corpus
    from ceevent_core.training.corpus import set_aside
    from ceevent_core.training.train import prepare, train

    recipe = RECIPES[args.recipe]
    recipe = replace(recipe, settings=recipe.settings)
    problems = Problems()
    documents = read_corpus(args.corpus, problems)
    if args.dev:
        dev = read_corpus(args.dev, problems)
    else:
        documents, dev = set_aside(documents, args.seed)
    lesson = prepare(recipe, documents, args.output, problems, seed=args.seed)
    print_problems(problems)
    scores = train(lesson, documents, dev, args.output)
    print(f"Wrote {args.output}. On {len(dev):,} dev documents:")
    print_scores(scores)
