"""The local runner: pipelines in process, and worker processes to run several at once.

DirectRunner's own `multi_processing` mode is not used. It listens on every interface without
authentication, and counts cores without regard to a container's limit.
"""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

from ceevent_core.errors import UserError

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # the default one holds on to what a wave has freed
}


def prepare_process() -> None:
    """For a process that is ours alone. Call it before numpy and Beam are imported."""
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    # Imports and batches make many objects and few cycles.
    gc.set_threshold(200_000)
    # Beam's import warns about BigQuery's client wherever that is not installed.
    logging.getLogger().addFilter(lambda record: not str(record.msg).startswith("apitools not"))
    logging.getLogger("apache_beam.runners.common").disabled = True  # logs what it also raises


def allowed_cores() -> int:
    """Respects the affinity mask and the cgroup's quota."""
    import joblib

    return joblib.cpu_count()


def new_pipeline(beam_args: Sequence[str]) -> Any:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner

    if not gc.get_freeze_count():
        gc.freeze()  # the modules stay, so no collection need look at them again
    # By this name, because "DirectRunner" first tries to download Prism.
    return beam.Pipeline(FnApiRunner(), PipelineOptions(list(beam_args)))


def run_pipeline(pipeline: Any) -> None:
    """Raises a full disk or a user's mistake as itself, which Beam wraps in a RuntimeError."""
    try:
        pipeline.run().wait_until_finish()
    except RuntimeError as error:
        if isinstance(cause := error.__cause__ or error.__context__, OSError | UserError):
            raise cause from None
        raise
    gc.collect()  # the runner is a cycle, and holds on to the last elements that it saw


@contextmanager
def workers(count: int) -> Iterator[Executor]:
    """One worker is this process itself. More end with this block, or when this process dies."""
    if count == 1:
        yield _ThisProcess()
        return
    context = multiprocessing.get_context("spawn")  # a fork would inherit the folder's lock
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start_worker, (lifeline,))
    try:
        yield pool
    except BrokenProcessPool:
        raise OSError("a worker died, perhaps for lack of memory; run again to resume") from None
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()


class _ThisProcess(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **options: Any) -> Future:
        future: Future = Future()
        future.set_result(function(*args, **options))
        return future


def _start_worker(lifeline: Connection) -> None:
    def exit_with_driver() -> None:
        lifeline.poll(None)
        os._exit(0)

    threading.Thread(target=exit_with_driver, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the driver's to handle
    prepare_process()
