"""List the bundled models, or print one model's card."""

import argparse

from ceevent_pipelines.cli.reports import print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="NAME|PATH", help="the model to describe")


def run(args: argparse.Namespace) -> None:
    from ceevent_core.store import CARD, Manifest, bundled_models, find_model

    if args.model:
        print((find_model(args.model) / CARD).read_text(encoding="utf-8"), end="")
        return
    manifests = [Manifest.read(find_model(name)) for name in bundled_models()]
    rows = [[m.name, m.recipe.name, str(len(m.ontology.types)), m.description] for m in manifests]
    print_table(["name", "recipe", "types", "finds"], rows)
