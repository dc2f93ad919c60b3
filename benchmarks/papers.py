"""Rebuild the tables of Li et al. and of Tian et al., as Markdown.

Every row trains on the training split, is tuned on dev, and is then scored once on test.

examples:
  python benchmarks/papers.py $CEEVENT_DATA/cec --thesaurus cilin.txt --parser out/parser
  python benchmarks/papers.py my-ace-split --gold-entities --parser
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ceevent_core.batch import Batch
from ceevent_core.corpora import Labelled, Problems, read_corpus
from ceevent_core.errors import UserError
from ceevent_core.evaluation.scores import Scores
from ceevent_core.evaluation.trial import Trial
from ceevent_core.model import Model
from ceevent_core.recipes import HARD, PAPER_FILTERS, PAPER_THRESHOLDS, RECIPES, Recipe
from ceevent_core.store import Manifest
from ceevent_core.text import parse
from ceevent_core.text.entities import EntityBatch
from ceevent_core.text.thesaurus import Thesaurus
from ceevent_core.training.corpus import implied_types
from ceevent_core.training.resources import fit_to_resources, open_parser
from ceevent_core.training.search import search
from ceevent_core.training.train import prepare
from ceevent_core.training.tuning import tune
from ceevent_pipelines.cli.reports import print_problems

# A label, a recipe, and whether the row uses the parser.
Row = tuple[str, Recipe, bool]

BASELINE, JOINT, TIAN = (RECIPES[name] for name in ("li2012-pipeline", "li2012", "tian2012"))
UNFILTERED = replace(JOINT, filters=[])
UNCONSTRAINED = replace(UNFILTERED, constraints={}, tune=["bias", "crf", "determiner"])


def filtering() -> Iterator[Row]:
    as_printed = replace(BASELINE, tune=[], settings=PAPER_THRESHOLDS)
    yield "Baseline, deciding at 0.5", as_printed, False
    for count, label in enumerate(["+DepInference", "+D&C", "+L&G"], 1):
        yield label, replace(as_printed, filters=PAPER_FILTERS[:count]), True
    yield "Baseline, threshold tuned", BASELINE, False
    yield "+TF, tuned", replace(BASELINE, filters=PAPER_FILTERS), True


def joint_modelling() -> Iterator[Row]:
    def with_pass(recipe: Recipe) -> Recipe:
        return replace(recipe, constraints=recipe.constraints | {"consistency": 1})

    yield "CRF", Recipe("crf", ["crf"], {"crf": 1, "determiner": 0}, BASELINE.roles), False
    yield "Baseline without composition", replace(BASELINE, candidates=["known-triggers"]), False
    yield "Baseline", BASELINE, False
    yield "Baseline + consistency pass", with_pass(BASELINE), False
    without_crf = replace(
        BASELINE,
        scorers=BASELINE.scorers | {"determiner": JOINT.scorers["determiner"]},
        constraints={"C3": 0, "C4": 0, "C5": 0},
        tune=["bias", "determiner", "C4", "C3", "C5"],
    )
    yield "+JM (w/o CRF)", without_crf, False
    yield "+JM (w/ CRF)", UNFILTERED, False
    yield "+JM (w/ CRF) + consistency pass", with_pass(UNFILTERED), False
    yield "+TF+JM (w/ CRF)", JOINT, True
    yield "`li2012` with no parser", JOINT, False


def constraints() -> Iterator[Row]:
    yield "C1 and C2 only", UNCONSTRAINED, False
    for name in sorted(HARD):
        for form, penalty in (("penalty 0.5", 0.5), ("hard", HARD[name])):
            yield f"+{name}, {form}", replace(UNCONSTRAINED, constraints={name: penalty}), False


def trigger_table() -> Iterator[Row]:
    def scored_by(*parts: str, tune: Sequence[str] = ("bias",)) -> Recipe:
        return replace(TIAN, scorers=dict.fromkeys(parts, 1) | {"determiner": 0}, tune=list(tune))

    table = replace(scored_by("trigger-table", tune=[]), candidates=["trigger-table"])
    yield "Extended trigger table", table, False
    yield "SVM", scored_by("context-svm"), True
    yield "ME", scored_by("context-maxent"), True
    yield "Table and SVM", scored_by("context-svm", "table-rule"), True
    yield "Table and ME", scored_by("context-maxent", "table-rule"), True
    yield "ME with no parser", scored_by("context-maxent"), False
    yield "`tian2012` with no parser", TIAN, False


TABLES = {
    "filters": ("Li et al., Table 4: trigger filtering", filtering, ["TI", "TC", "AI", "AC"]),
    "joint": ("Li et al., Table 5: joint modelling", joint_modelling, ["TI", "TC", "AI", "AC"]),
    "constraints": ("Li et al.: each constraint", constraints, ["TI", "TC"]),
    "tian": ("Tian et al.: trigger words", trigger_table, ["TI"]),
}


class Bench:
    """Rows share parsed text and trained parts."""

    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        problems, self._gold_entities = Problems(), args.gold_entities
        train, dev, test = (
            read_corpus(sorted(args.corpus.glob(f"{split}*")) or [args.corpus / split], problems)
            for split in ("train", "dev", args.score_on)
        )
        if args.gold_entities and not any(document.entities for document in train):
            raise UserError(f"{args.corpus} has no gold entities; only ACE 2005 gives them")
        thesaurus = Thesaurus.read(args.thesaurus) if args.thesaurus else None
        self._lesson = prepare(JOINT, train, work / "model", problems, thesaurus=thesaurus)
        print_problems(problems)
        vars(self._lesson)["batch"] = self._batch(train)
        self.parser = open_parser(args.parser)
        self._implied = implied_types(train, self._lesson.ontology)
        self._dev, self._test = (Trial(split, self._batch(split)) for split in (dev, test))
        self._tuned: dict[str, Recipe] = {}

    def score(self, recipe: Recipe, with_parser: bool) -> tuple[Recipe, Scores]:
        parser = self.parser if with_parser else None
        recipe = recipe if parser else fit_to_resources(recipe, parser=False)[0]
        lesson = search(self._lesson.with_recipe(recipe, parser=parser), self._dev)
        folder = lesson.work / "row"
        lesson.gather_parts(folder)
        # A constraint with a given penalty joins after tuning, so that nothing else differs.
        given = {n: p for n, p in recipe.constraints.items() if n in HARD and n not in recipe.tune}
        others = {name: p for name, p in recipe.constraints.items() if name not in given}
        manifest = Manifest(
            "row", replace(lesson.recipe, constraints=others), lesson.ontology, self._implied
        )
        model = Model(folder, manifest)
        if (key := repr((manifest.recipe, with_parser))) not in self._tuned:
            self._tuned[key] = tune(model, self._dev)
        tuned = self._tuned[key]
        model.recipe = replace(tuned, constraints=tuned.constraints | given)
        return model.recipe, self._test.scores(model)

    def _batch(self, documents: Sequence[Labelled]) -> Batch:
        parsed = parse([document.text for document in documents])
        entities = [document.entities for document in documents]
        return EntityBatch(parsed, entities) if self._gold_entities else Batch(parsed)


def print_table(bench: Bench, name: str) -> None:
    title, rows, measures = TABLES[name]
    header = [f"{measure} P / R / F1" for measure in measures]
    print(f"### {title}\n\n| System | {' | '.join(header)} | TI interval | Settings |")
    print("|---" * (len(measures) + 3) + "|", flush=True)
    for label, recipe, with_parser in rows():
        tuned, scores = bench.score(recipe, with_parser)
        cells = [
            f"{scores[m].precision:.1f} / {scores[m].recall:.1f} / {scores[m].f1:.1f}"
            for m in measures
        ]
        interval = "{:.1f} to {:.1f}".format(*scores.interval("TI"))
        note = " (no parser)" if with_parser and not bench.parser else ""
        print(
            f"| {label}{note} | {' | '.join(cells)} | {interval} | {_chosen(tuned)} |", flush=True
        )
    print()


def _chosen(recipe: Recipe) -> str:
    numbers = {"bias": recipe.bias, **recipe.scorers, **recipe.constraints, **recipe.settings}
    return ", ".join([*recipe.filters, *(f"{name} {value:g}" for name, value in numbers.items())])


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="a folder that holds train, dev and test")
    parser.add_argument("--thesaurus", type=Path, metavar="FILE", help="Tongyici Cilin")
    parser.add_argument("--parser", nargs="?", const="", metavar="DIR", help="as for `train`")
    parser.add_argument("--gold-entities", action="store_true", help="use ACE's, as Li et al. do")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--score-on", choices=["dev", "test"], default="test")
    args = parser.parse_args(argv)
    with TemporaryDirectory() as work:
        try:
            bench = Bench(args, Path(work))
        except UserError as error:
            sys.exit(str(error))
        for name in args.tables:
            print_table(bench, name)


if __name__ == "__main__":
    main()
