"""What the subcommands share: exit codes and the model option."""

import argparse
from enum import IntEnum


class Exit(IntEnum):
    SUCCESS = 0
    FAILURE = 1
    USAGE = 2
    TOO_MANY_REJECTS = 3
    INTERRUPTED = 130


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="emergency",
        metavar="NAME|PATH",
        help="a bundled model (see `ceevent models`) or a model folder (default: %(default)s)",
    )
