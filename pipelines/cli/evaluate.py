"""Score a model on labelled documents.

Prints precision, recall and F1 on exact spans, with a 95% bootstrap interval, and F1 by type.
A corpus is a file or a folder: CEC, ACE 2005, FewFC, DuEE, doccano's or labelled JSON Lines.

example:
  ceevent evaluate my-test.jsonl --model my-model --errors
"""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ceevent_core.errors import UserError
from ceevent_pipelines.cli.common import add_model_option
from ceevent_pipelines.cli.reports import print_problems, print_scores, print_table, printable

if TYPE_CHECKING:
    from ceevent_core.corpora import Labelled
    from ceevent_core.evaluation.scores import Scores
    from ceevent_core.model import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="labelled files or folders")
    add_model_option(parser)
    parser.add_argument("--errors", action="store_true", help="list every error in its context")
    parser.add_argument("--json", action="store_true", help="print everything as one JSON object")


def run(args: argparse.Namespace) -> None:
    from ceevent_core import load_model
    from ceevent_core.corpora import Problems, read_corpus
    from ceevent_core.corpora.spelling import respelled
    from ceevent_core.evaluation.errors import errors
    from ceevent_core.evaluation.scores import Scores, by_type
    from ceevent_core.progress import progress
    from ceevent_core.training.corpus import ontology_of
    from ceevent_core.training.examples import align

    model, problems = load_model(args.model), Problems()
    documents = respelled(read_corpus(args.corpus, problems), model.ontology)
    print_problems(problems)
    _check_types(documents, model)
    out_of_reach = Problems()
    align(documents, ontology_of(documents), out_of_reach)
    print_problems(out_of_reach, "labels that count as missed for")

    found = list(model.extract_many(d.text for d in progress(documents, "extracting", unit="doc")))
    gold = [document.events for document in documents]
    scores, types = Scores(gold, found), by_type(gold, found)
    listed = (
        [e for errors_ in map(errors, documents, found) for e in errors_] if args.errors else []
    )
    if args.json:
        report = {
            "model": model.id,
            "documents": len(documents),
            "measures": scores.to_dict(),
            "types": {type_: each.to_dict() for type_, each in types.items()},
            "labels_left_out": [problem._asdict() for problem in problems.found],
            "labels_out_of_reach": [problem._asdict() for problem in out_of_reach.found],
            **({"errors": [error._asdict() for error in listed]} if args.errors else {}),
        }
        print(json.dumps(report, ensure_ascii=False))
        return
    for error in listed:
        change = f"expected {error.expected or 'nothing'}, found {error.found or 'nothing'}"
        print(printable(f"{error.place}: {error.start}: {error.kind}: {change}: {error.context}"))
    print(f"{model.id} on {len(documents):,} documents with {sum(map(len, gold)):,} events:")
    print_scores(scores)
    print()
    _print_types(types)


def _check_types(documents: Sequence["Labelled"], model: "Model") -> None:
    labelled = {event.type for document in documents for event in document.events}
    if not labelled:
        raise UserError("the corpus has no labelled events to score against")
    if not (unknown := sorted(labelled - set(model.ontology.types))):
        return
    lacking = printable(
        f"{model.manifest.name} finds {', '.join(model.ontology.types)}, "
        f"but not the corpus's {', '.join(unknown)}"
    )
    if len(unknown) == len(labelled):
        raise UserError(f"{lacking}; name a model of these types with --model, or train one")
    print(f"{lacking}; those events count as missed", file=sys.stderr)


def _print_types(types: dict[str, "Scores"]) -> None:
    header = [
        "type",
        "events",
        " TC P",
        " TC R",
        "TC F1",
        "95% interval",
        "AI F1",
        " AC P",
        " AC R",
    ]
    rows = [
        [
            type_,
            f"{tc.gold:6,}",
            *(f"{value:5.1f}" for value in (tc.precision, tc.recall, tc.f1)),
            "{:.1f} to {:.1f}".format(*scores.interval("TC")),
            *(f"{value:5.1f}" for value in (ai.f1, ac.precision, ac.recall, ac.f1)),
        ]
        for type_, scores in types.items()
        for tc, ai, ac in [(scores["TC"], scores["AI"], scores["AC"])]
    ]
    print_table([*header, "AC F1"], rows)
