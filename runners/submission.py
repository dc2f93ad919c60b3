"""What surrounds a pipeline on a cluster: the package goes with it, and a failure is one line."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc
from apache_beam.options.pipeline_options import PipelineOptions

from ceevent_core.errors import UserError
from ceevent_runners.package import build_wheel


def _is_about_our_wheel(record: logging.LogRecord) -> bool:
    return "ceevent-" in record.getMessage() and "binary-compatible" in record.getMessage()


logging.getLogger("apache_beam.runners.portability.stager").addFilter(
    lambda record: not _is_about_our_wheel(record)  # it is pure Python
)


@contextmanager
def submission(beam_args: Sequence[str]) -> Iterator[PipelineOptions]:
    with TemporaryDirectory(prefix="ceevent-") as folder:
        options = PipelineOptions([*beam_args, f"--extra_package={build_wheel(Path(folder))}"])
        try:
            yield options
        except (UserError, OSError):
            raise
        except Exception as error:  # each runner, and each client under it, has types of its own
            raise OSError(f"the cluster job failed: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    """Runners quote a worker's whole traceback, and have logged it. Its end is the cause."""
    if isinstance(error, grpc.FutureTimeoutError):
        return "no job server answers at --job_endpoint"
    lines = [line for line in str(error).splitlines() if line and not line[0].isspace()]
    return (lines[-1] if "Traceback" in str(error) else " ".join(str(error).split())) or repr(error)
