"""Score a model on labelled documents.

example:
  ceevent evaluate my-test.jsonl --model my-model
"""

import argparse
import json

from ceevent_pipelines.cli.common import add_model_option
from ceevent_pipelines.cli.reports import print_problems, print_scores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="labelled files or folders")
    add_model_option(parser)
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")


def run(args: argparse.Namespace) -> None:
    from ceevent_core import load_model
    from ceevent_core.corpora import Problems, read_corpus
    from ceevent_core.evaluation.scores import MEASURES, Scores
    from ceevent_core.progress import progress

    model, problems = load_model(args.model), Problems()
    documents = read_corpus(args.corpus, problems)
    print_problems(problems)
    found = model.extract_many(d.text for d in progress(documents, "extracting", unit="doc"))
    scores = Scores([document.events for document in documents], found)
    if args.json:
        print(json.dumps({name: scores[name].f1 for name in MEASURES}))
    else:
        print_scores(scores)
