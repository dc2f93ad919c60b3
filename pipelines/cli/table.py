"""Export the trigger table of a tian2012 model as CSV.

example:
  ceevent table my-model --output triggers.csv
"""

import argparse
import csv
from pathlib import Path

from ceevent_core.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="NAME|PATH", help="a model trained with --recipe tian2012")
    parser.add_argument("--output", required=True, type=Path, metavar="FILE", help="a new CSV file")


def run(args: argparse.Namespace) -> None:
    from ceevent_core.candidates.table import FILE, Entry, Table
    from ceevent_core.store import Manifest, check_files, find_model

    folder = find_model(args.model)
    manifest = Manifest.read(folder)
    if FILE not in manifest.files:
        raise UserError(
            f"{args.model} has recipe {manifest.recipe.name} and no trigger table; "
            "train a model with --recipe tian2012"
        )
    check_files(folder, manifest)
    if args.output.exists():
        raise UserError(f"{args.output} exists already; --output names a new file")
    entries = Table.read(folder).entries
    # The byte-order mark tells spreadsheets that this is UTF-8.
    with args.output.open("x", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(Entry._fields)
        writer.writerows(
            [*map(_cell, entry[:-1]), " ".join(map(str, entry.synIndex))] for entry in entries
        )
    print(f"Wrote {len(entries):,} triggers to {args.output}.")


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date."""
    is_text = not isinstance(value, str) or value[:1].isalpha()
    return value if is_text else f"'{value}"
