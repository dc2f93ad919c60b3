"""Beam's options, read strictly: Beam itself drops an unknown one with a warning."""

import argparse
import difflib
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser
from apache_beam.options.pipeline_options_validator import PipelineOptionsValidator
from apache_beam.runners.runner import create_runner

from ceevent_core.errors import UserError
from ceevent_runners.flink import java_options  # noqa: F401  (declares more options)

_NOT_A_BATCH = "the command runs one batch job and waits for it"
UNSUPPORTED = {
    "direct_num_workers": "use --workers",
    "direct_running_mode": "use --workers",
    "dry_run": "use --dry-run",
    "no_wait_until_finish": _NOT_A_BATCH,
    "output_executable_path": _NOT_A_BATCH,
    "streaming": _NOT_A_BATCH,
    "template_location": _NOT_A_BATCH,
    "update": _NOT_A_BATCH,
}
CLUSTER_ADDRESSES = {
    "flink_master": "FlinkRunner",
    "job_endpoint": "FlinkRunner",
    "region": "DataflowRunner",
}
_SECRET_NAME = re.compile("secret_access_key|session_token|connection_string")
_SECRET_VALUE = re.compile(r"(?i:secret_access_key|token|password)\"?[=:]|:[^/\s]+@(?!sha256:)")


class _Parser(_BeamArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(message)


class Options(argparse.Namespace):
    """Every option's value, and in `given` those that the user gave."""

    given: dict[str, Any]


def parse(beam_args: Sequence[str]) -> Options:
    parser = _Parser(allow_abbrev=False, add_help=False, conflict_handler="resolve")
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    options, unknown = parser.parse_known_args(beam_args, Options())
    if unknown:
        raise UserError(_explain_unknown(unknown[0], beam_args, parser))
    names = (argument.partition("=")[0] for argument in beam_args)
    actions = filter(None, map(parser._option_string_actions.get, names))
    options.given = {action.dest: getattr(options, action.dest) for action in actions}
    for name in options.given.keys() & UNSUPPORTED:
        raise UserError(f"--{name} is not supported: {UNSUPPORTED[name]}")
    return options


def _explain_unknown(argument: str, beam_args: Sequence[str], parser: _Parser) -> str:
    """Repeats no value, since it may be a key."""
    if not argument.startswith("-"):
        what = repr(argument) if argument == beam_args[0] else "among Beam's options"
        return f"unexpected argument {what}; put all inputs right after `extract`"
    name = argument.partition("=")[0]
    close = difflib.get_close_matches(name, parser._option_string_actions, 1, cutoff=0.85)
    advice = f"; did you mean {close[0]}?" if close else " (see `ceevent extract --help`)"
    return f"unknown option {name}{advice}"


def check_local(options: Options) -> None:
    for name in options.given.keys() & CLUSTER_ADDRESSES:
        raise UserError(f"--{name} has no effect without --runner={CLUSTER_ADDRESSES[name]}")


def check_cluster(options: Options) -> None:
    for name, value in options.given.items():
        if _SECRET_NAME.search(name) or _SECRET_VALUE.search(str(value)):
            raise UserError(
                f"--{name} holds a credential, and a cluster logs and shows its job's options; "
                "give it to the workers in their environment or through a role"
            )


def validate(beam_args: Sequence[str], runner: str) -> None:
    """Beam's own checks. As a dry run they stay off the network."""
    options = PipelineOptions([*beam_args, "--dry_run=true"])
    if errors := PipelineOptionsValidator(options, create_runner(runner)).validate():
        raise UserError(" ".join(errors[0].split()))
