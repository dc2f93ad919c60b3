"""Train a model on labelled documents.

A corpus is a file or a folder: CEC's XML, ACE 2005, FewFC, DuEE, doccano's, or JSON Lines with
{"text": ..., "events": [{"type", "start", "end", "arguments": [{"role", "start", "end"}]}]}.
An interrupted run goes on from its last checkpoint when the same command is given again.
A .txt file of lines `type: trigger words` needs no labels, and gives a table-only model.

examples:
  ceevent train my.jsonl --output my-model
  ceevent train corrected.jsonl --from finance --output my-finance
  ceevent train words.txt --output first-model
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ceevent_core.errors import UserError
from ceevent_core.recipes import RECIPES, Recipe
from ceevent_pipelines.cli.common import local_path
from ceevent_pipelines.cli.reports import print_problems, print_scores

if TYPE_CHECKING:
    from ceevent_core import Model

MOST_UNLABELLED = 20_000_000  # characters, from which the most useful are picked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="labelled files or folders")
    parser.add_argument(
        "--output", required=True, type=local_path, metavar="DIR", help="the new model"
    )
    parser.add_argument(
        "--dev",
        action="append",
        metavar="CORPUS",
        help="documents to tune on (default: an eighth of the corpus, set aside)",
    )
    parser.add_argument(
        "--recipe", choices=RECIPES, default="fast", help="what to train (default: %(default)s)"
    )
    parser.add_argument(
        "--from",
        dest="base",
        metavar="MODEL",
        help="improve this `fast` model with the corpus, which may bring new types",
    )
    parser.add_argument(
        "--unlabelled",
        action="append",
        default=[],
        metavar="INPUT",
        help="documents as `extract` reads them, from which `fast` learns too",
    )
    parser.add_argument("--text-field", default="text", metavar="NAME", help="of --unlabelled")
    parser.add_argument(
        "--encoder", metavar="NAME|DIR", help="the pretrained encoder (default: bert-base-chinese)"
    )
    parser.add_argument(
        "--thesaurus", type=Path, metavar="FILE", help="Tongyici Cilin (extended), for tian2012"
    )
    parser.add_argument(
        "--parser",
        dest="parser_folder",
        nargs="?",
        const="",
        metavar="DIR",
        help="give li2012 or tian2012 dependencies, from stanza's Chinese model or the one in DIR",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one of the recipe's settings, such as epochs=8",
    )
    parser.add_argument(
        "--about",
        type=Path,
        metavar="FILE",
        help="Markdown that opens the model's card: what it is for, its data and their terms",
    )
    parser.add_argument(
        "--seed", type=_seed, default=0, help="for every random choice (default: 0)"
    )


def _seed(value: str) -> int:
    if not value.isdecimal() or len(value) > 18:
        raise argparse.ArgumentTypeError(f"expected a whole number from 0, found {value!r}")
    return int(value)


def run(args: argparse.Namespace) -> None:
    from ceevent_core.decoding import read_text

    about = read_text(args.about) if args.about else ""
    if all(name.lower().endswith(".txt") for name in args.corpus):
        _from_words(args, about)
    else:
        _from_labels(args, about)


def _from_words(args: argparse.Namespace, about: str) -> None:
    from ceevent_core.training.word_list import read_word_lists, write_word_model

    for name in vars(args).keys() - {"corpus", "output", "about"}:
        if getattr(args, name) != args.parser.get_default(name):
            raise UserError("a list of words takes no option but --output and --about")
    words = read_word_lists(list(map(Path, args.corpus)))
    write_word_model(words, args.output, about)
    counts = f"{sum(map(len, words.values())):,} words of {len(words):,} types"
    print(f"Wrote {args.output}, a table-only model with {counts}.")


def _from_labels(args: argparse.Namespace, about: str) -> None:
    from ceevent_core import load_model
    from ceevent_core.corpora import Problems, read_corpus
    from ceevent_core.corpora.spelling import respelled
    from ceevent_core.evaluation.scores import Scores
    from ceevent_core.progress import announce
    from ceevent_core.text.thesaurus import Thesaurus
    from ceevent_core.training.corpus import ontology_of, set_aside
    from ceevent_core.training.resources import fit_to_resources, open_parser
    from ceevent_core.training.train import prepare, train

    base = load_model(args.base) if args.base else None
    recipe, notes = fit_to_resources(
        _recipe(args, base), parser=args.parser_folder is not None, thesaurus=bool(args.thesaurus)
    )
    problems = Problems()
    documents = read_corpus(args.corpus, problems)
    known = ontology_of([d for d in documents if d.ontology], base.ontology if base else None)
    documents = respelled(documents, known)
    if args.dev:
        dev = respelled(read_corpus(args.dev, problems), ontology_of(documents, known))
    else:
        documents, dev = set_aside(documents, args.seed)
    lesson = prepare(
        recipe,
        documents,
        args.output,
        problems,
        unlabelled=list(_read_texts(args.unlabelled, args.text_field, args.output)),
        base=base.folder if base else None,
        seed=args.seed,
        parser=open_parser(args.parser_folder),
        thesaurus=Thesaurus.read(args.thesaurus) if args.thesaurus else None,
    )
    print_problems(problems)
    for note in notes:
        announce(note)
    if base:
        print(f"Before, on {len(dev):,} dev documents:")
        print_scores(Scores([d.events for d in dev], base.extract_many(d.text for d in dev)))
    scores = train(lesson, documents, dev, args.output, about)
    print(f"Wrote {args.output}. On {len(dev):,} dev documents:")
    print_scores(scores)


def _recipe(args: argparse.Namespace, base: "Model | None") -> Recipe:
    from ceevent_core.training.search import fix_setting

    if base and {args.recipe, base.recipe.name} != {"fast"}:
        raise UserError(f"--from needs recipe fast, and a model made with it; {base.id} is not")
    if base and (args.encoder or args.set):
        raise UserError("--from trains no teacher, and takes neither --encoder nor --set")
    recipe = base.recipe if base else RECIPES[args.recipe]
    if args.unlabelled and "transfer" not in recipe.settings:
        raise UserError(f"recipe {recipe.name} does not learn from --unlabelled text; fast does")
    if args.encoder:
        recipe = recipe.with_setting("encoder", args.encoder)
    for setting in args.set:
        name, _, value = setting.partition("=")
        if name == "distil":
            raise UserError("choose between a small network and its teacher with --recipe")
        recipe = fix_setting(recipe, name, value)
    if args.unlabelled and not base and not recipe.settings["teachers"]:
        raise UserError("only a teacher reads --unlabelled text, and teachers is 0")
    if not base and (start := recipe.settings.get("start")):
        _check_start(start)
    return recipe


def _check_start(name: str) -> None:
    from ceevent_core.store import Manifest, find_model

    if Manifest.read(find_model(name)).recipe.name != "fast":
        raise UserError(f"the setting start needs a model of recipe fast; {name} is not")


def _read_texts(arguments: list[str], text_field: str, output: Path) -> Iterator[str]:
    from ceevent_core.progress import announce
    from ceevent_pipelines.job.listing import list_input
    from ceevent_pipelines.readers import ReadOptions, Reject, read_documents
    from ceevent_pipelines.storage import store_of

    size = 0
    for entry in list_input(arguments, str(output.resolve())):
        with store_of(entry.path).open(entry.path) as stream:
            for record in read_documents(stream, entry.path, ReadOptions(text_field)):
                if isinstance(record, Reject):
                    announce(f"{record.source}:{record.line}: left out: {record.detail}")
                    continue
                yield record.text
                if (size := size + len(record.text)) > MOST_UNLABELLED:
                    announce(f"using the first {MOST_UNLABELLED:,} unlabelled characters")
                    return
