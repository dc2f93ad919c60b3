"""Export the trigger table of a tian2012 model as CSV.

example:
  ceevent table my-model --output triggers.csv
"""

import argparse

from ceevent_core.errors import UserError
from ceevent_pipelines.cli.common import local_path, new_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="NAME|PATH", help="a model trained with --recipe tian2012")
    parser.add_argument(
        "--output", required=True, type=local_path, metavar="FILE", help="a new CSV file"
    )


def run(args: argparse.Namespace) -> None:
    import pyarrow as pa

    from ceevent_core.candidates.table import FILE, Table
    from ceevent_core.store import Manifest, check_files, find_model
    from ceevent_pipelines.export.spreadsheet import write_csv

    folder = find_model(args.model)
    manifest = Manifest.read(folder)
    if FILE not in manifest.files:
        raise UserError(
            f"{args.model} has recipe {manifest.recipe.name} and no trigger table; "
            "train a model with --recipe tian2012"
        )
    check_files(folder, manifest)
    entries = Table.read(folder).entries
    rows = [entry._asdict() | {"synIndex": " ".join(map(str, entry.synIndex))} for entry in entries]
    with new_file(args.output) as file:
        write_csv([pa.Table.from_pylist(rows)], file)
    print(f"Wrote {len(entries):,} triggers to {args.output}.")
