"""The local runner: pipelines in process, and worker processes to run several at once.

DirectRunner's own `multi_processing` mode is not used. It listens on every interface without
authentication, and counts cores without regard to a container's limit.
"""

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

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def allowed_cores() -> int:
    """Respects the affinity mask and the cgroup's quota."""
    import joblib

    return joblib.cpu_count()


def new_pipeline(beam_args: Sequence[str]) -> Any:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner

    # By this name, because "DirectRunner" first tries to download Prism.
    return beam.Pipeline(FnApiRunner(), PipelineOptions(list(beam_args)))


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
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
