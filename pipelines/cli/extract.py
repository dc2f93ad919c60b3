"""Extract the events of a corpus into Parquet tables.

Writes events/, documents/ and rejects/ below the output folder. Run it again and it reads only
new and changed files; kill it and the next run finishes the work.

  ceevent extract corpus/ --output events/
  ceevent extract 'news/**/*.csv' --output events/ --text-field 正文 --keep ticker

Other options are Beam's, such as --runner=FlinkRunner.
Exit codes: 0 success, 1 failure, 2 wrong usage, 3 too many rejects.
"""

import argparse
import re
import sys
from typing import TYPE_CHECKING

from ceevent_pipelines.cli.common import (
    Exit,
    add_model_option,
    add_selection_options,
    day,
    names,
    positive,
    selection,
)

if TYPE_CHECKING:
    from ceevent_pipelines.job.driver import Job, Request
    from ceevent_pipelines.job.report import Report

_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(beam_options=[])
    add = parser.add_argument
    add("inputs", nargs="*", type=_path, metavar="INPUT", help="a file, a folder or a pattern")
    add("--output", required=True, type=_path, metavar="DIR", help="local, s3:// or gs://")
    add_model_option(parser)
    add("--workers", type=positive, metavar="N", help="local processes (default: one per core)")
    add("--dry-run", action="store_true", help="say what would be done, and change nothing")
    add(
        "--max-rejects",
        type=_reject_limit,
        metavar="N|N%",
        help="exit with 3 above this many (default: only if every record is rejected)",
    )

    add = parser.add_argument_group("input").add_argument
    for name in ("text", "id", "date"):
        add(f"--{name}-field", default=name, metavar="NAME", help="(default: %(default)s)")
    add(
        "--keep",
        action="extend",
        type=names,
        default=[],
        metavar="NAME,...",
        help="carry these fields into documents/ and events/",
    )
    add("--default-date", type=day, metavar="DATE", help="for documents that have none")
    add("--encoding", metavar="NAME", help="(default: detected in each file)")

    add_selection_options(parser)
    changes = parser.add_argument_group("after a change of model, fields or selection")
    add = changes.add_mutually_exclusive_group().add_argument
    add("--from-now-on", action="store_true", help="use it for new documents only")
    add("--redo", action="store_true", help="use it for old documents too, from documents/")


def run(args: argparse.Namespace) -> int:
    from ceevent_runners.direct import prepare_process

    if not (args.inputs or args.redo):
        args.parser.error("name an INPUT: a file, a folder or a pattern")
    if args.default_date and not args.inputs:
        args.parser.error("--default-date dates only what is read from an INPUT, and none is named")
    prepare_process()
    from ceevent_pipelines.job.driver import Job

    job = Job(_request(args))
    if args.dry_run:
        _print_preview(job)
        return Exit.SUCCESS
    report = job.run()
    if +report.tally.totals or not report.errors:
        print(report.summary())
    for warning in _warnings(report, args):
        print(f"ceevent: {warning}", file=sys.stderr)
    return Exit[report.status.name]


def _request(args: argparse.Namespace) -> "Request":
    from ceevent_pipelines.job.driver import Request
    from ceevent_pipelines.job.report import RejectLimit
    from ceevent_pipelines.job.settings import OnChange
    from ceevent_pipelines.readers import ReadOptions

    options = ReadOptions(
        text_field=args.text_field,
        id_field=args.id_field,
        date_field=args.date_field,
        encoding=args.encoding,
        keep=tuple(args.keep),
        default_date=args.default_date,
    )
    on_change = OnChange.FROM_NOW_ON if args.from_now_on else OnChange.STOP
    return Request(
        inputs=args.inputs,
        output=args.output,
        model=args.model,
        options=options,
        selection=selection(args),
        on_change=OnChange.REDO if args.redo else on_change,
        max_rejects=args.max_rejects and RejectLimit(*args.max_rejects),
        workers=args.workers,
        beam_args=args.beam_options,
    )


def _print_preview(job: "Job") -> None:
    plan, parts = job.preview()
    if parts:
        print(f"Would extract the documents of {len(parts):,} Parquet files again.")
    for kind, files in (("new", plan.new), ("changed", plan.changed)):
        print(f"Would read {len(files):,} {kind} files, {sum(f.size for f in files):,} bytes.")
        for file in files[:_LISTED]:
            print(f"  {file.path.encode(errors='replace').decode()}")
        if len(files) > _LISTED:
            print(f"  and {len(files) - _LISTED:,} more")
    print(f"Would skip {plan.unchanged:,} unchanged and {len(plan.moved):,} renamed or touched.")


def _warnings(report: "Report", args: argparse.Namespace) -> list[str]:
    from ceevent_pipelines.job.report import Status
    from ceevent_schemas.tables import kept_column

    warnings = [error.message for error in report.errors[:_LISTED]]
    if len(report.errors) > _LISTED:
        warnings.append(f"and {len(report.errors) - _LISTED:,} more files; see reports/")
    named = {name: kept_column(name) for name in args.keep}
    for name, default in ((args.id_field, "id"), (args.date_field, "date")):
        if name != default:
            named[name] = f"doc_{default}"
    if report.tally.totals["documents"] > report.tally.totals["redone"]:
        empty = (name for name in named if not report.tally.values_by_column[named[name]])
        warnings += [f"no document had a value for the field {name!r}" for name in empty]
    if report.status is Status.TOO_MANY_REJECTS:
        warnings.append(f"too many rejects; see {report.output}/rejects")
    return warnings


def _path(value: str) -> str:
    if not value:  # an unset shell variable must not mean the working directory
        raise argparse.ArgumentTypeError("the path is empty")
    return value


def _reject_limit(value: str) -> tuple[float, bool]:
    if not re.fullmatch(r"\d+|\d+(\.\d+)?%", value):
        raise argparse.ArgumentTypeError(f"expected a count or a percentage, found {value!r}")
    return float(value.removesuffix("%")), value.endswith("%")
