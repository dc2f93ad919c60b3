"""Export documents to correct in doccano, or one row for each argument.

examples:
  ceevent export events/ --output to-correct.jsonl            the 100 least certain documents
  ceevent export events/ --output to-correct.jsonl --ids a7,a9
  ceevent export events/ --output arguments.csv --types Risk  for Excel
  ceevent export events/ --output arguments.jsonl --format jsonl
"""

import argparse
import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from ceevent_pipelines.cli.common import (
    add_selection_options,
    local_path,
    names,
    new_file,
    positive,
    selection,
)

DEFAULT_COUNT = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="the output of `ceevent extract`")
    add("--output", required=True, type=local_path, metavar="FILE", help="a new file")
    add(
        "--format",
        type=str.lower,
        choices=["doccano", "csv", "jsonl"],
        help="doccano: documents; csv, jsonl: arguments (default: csv for FILE.csv, else doccano)",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--count",
        type=positive,
        metavar="N",
        help=f"only the N least certain documents (default for doccano: {DEFAULT_COUNT})",
    )
    add("--ids", action="extend", type=names, metavar="ID,...", help="only these documents")
    add_selection_options(parser)


def run(args: argparse.Namespace) -> None:
    from ceevent_pipelines.export.arguments import argument_rows
    from ceevent_pipelines.export.documents import doccano_records, least_certain, named
    from ceevent_pipelines.export.spreadsheet import write_csv
    from ceevent_pipelines.output.results import Results

    format_ = args.format or ("csv" if args.output.suffix.lower() == ".csv" else "doccano")
    results = Results(args.folder, selection(args))
    with new_file(args.output) as file:
        chosen = None
        if args.ids:
            chosen = named(results, args.ids)
        elif args.count or format_ == "doccano":
            chosen = least_certain(results, args.count or DEFAULT_COUNT)
        tables = argument_rows(results, None if chosen is None else list(chosen))
        if format_ == "doccano":
            written = f"{_write_lines(doccano_records(results, chosen or {}), file):,} documents"
        elif format_ == "csv":
            written = f"{write_csv(tables, file):,} rows"
        else:
            written = f"{sum(_write_lines(rows.to_pylist(), file) for rows in tables):,} rows"
    print(f"Wrote {written} to {args.output}.")
    if format_ == "doccano" and results.may_be_narrowed():
        print("The table may hold only selected events. Label the others too before you train.")


def _write_lines(records: Iterable[dict[str, Any]], file: BinaryIO) -> int:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    lines = [f"{encode(record)}\n".encode() for record in records]
    file.writelines(lines)
    return len(lines)
