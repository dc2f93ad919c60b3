"""What the subcommands share: exit codes, options, and how a file is written."""

import argparse
import datetime
import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ceevent_core import DEFAULT_MODEL
from ceevent_core.errors import UserError

if TYPE_CHECKING:
    from ceevent_pipelines.selection import Selection


class Exit(IntEnum):
    SUCCESS = 0
    FAILURE = 1
    USAGE = 2
    TOO_MANY_REJECTS = 3
    INTERRUPTED = 130


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|PATH",
        help="a bundled model (see `ceevent models`) or a model folder (default: %(default)s)",
    )


def add_selection_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("which events").add_argument
    add(
        "--types",
        action="extend",
        type=names,
        default=[],
        metavar="TYPE,...",
        help="only these, such as Life.Die, or Risk for all of that family",
    )
    add("--min-confidence", type=_share, default=0.0, metavar="P", help="only this sure, 0 to 1")


def selection(args: argparse.Namespace) -> "Selection":
    from ceevent_pipelines.selection import Selection

    return Selection(args.types, args.min_confidence)


def names(value: str) -> list[str]:
    return [name.strip() for name in re.split("[,，]", value) if name.strip()]


def local_path(value: str) -> Path:
    if "://" in value or not value:
        raise argparse.ArgumentTypeError(f"expected a path on this machine, found {value!r}")
    return Path(value)


def positive(value: str) -> int:
    if not value.isdecimal() or not int(value):
        raise argparse.ArgumentTypeError(f"expected a number from 1, found {value!r}")
    return int(value)


def day(value: str) -> datetime.date | None:
    from ceevent_pipelines.readers.dates import parse_date

    try:
        return parse_date(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a date, found {value!r}") from None


def _share(value: str) -> float:
    if not re.fullmatch(r"0|0?\.\d+|1(\.0*)?", value):
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, found {value!r}")
    return float(value)


@contextmanager
def new_file(path: Path, replace: bool = False) -> Iterator[BinaryIO]:
    """The file appears whole or not at all."""
    if path.exists() and not replace:
        raise UserError(f"{path} exists already; --output names a new file")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
