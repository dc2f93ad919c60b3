"""The `ceevent` command.

Each subcommand is a module with `add_arguments(parser)` and `run(args)`; its docstring is its help.
The modules import the heavy libraries inside `run`, so that `--help` answers at once.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ceevent_core.errors import UserError
from ceevent_pipelines.cli.common import Exit

COMMANDS = {
    "extract": "extract",
    "try": "try_text",
    "review": "review",
    "export": "export",
    "train": "train",
    "evaluate": "evaluate",
    "models": "models",
    "table": "table",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see `{self.prog} --help`)")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="ceevent", description="Chinese event extraction for whole corpora.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module_name in COMMANDS.items():
        module = import_module(f"{__name__}.{module_name}")
        description = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.set_defaults(run=module.run, parser=command)
        module.add_arguments(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        args, unknown = _parser().parse_known_args(argv)
        if "beam_options" in args:
            args.beam_options = unknown
        elif unknown:
            args.parser.error(f"unknown option {unknown[0]}")
        return args.run(args) or Exit.SUCCESS
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        sys.stdout = None  # type: ignore[assignment]
        return Exit.FAILURE
    except (UserError, OSError) as error:
        print(f"ceevent: {error}", file=sys.stderr)
        return Exit.USAGE if isinstance(error, UserError) else Exit.FAILURE
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
