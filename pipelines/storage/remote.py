"""Remote files, by the scheme of their path."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module

from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from ceevent_core.errors import UserError
from ceevent_pipelines.storage.beam_files import BeamFiles
from ceevent_pipelines.storage.store import Store

# scheme: our module, its class, and the extra that installs the client
_BUCKETS = {"s3": ("s3", "S3", "aws"), "gs": ("gcs", "Gcs", "gcp")}


def use_options(beam_args: Sequence[str]) -> None:
    """Sets endpoints and credentials in the driver, as Beam does in its workers."""
    FileSystems.set_options(PipelineOptions(list(beam_args)))


def remote_store(path: str) -> Store:
    # Beam has no getter. Passing the options along would put credentials in the job's graph.
    return _connect(path.partition("://")[0], FileSystems._pipeline_options)


@lru_cache(maxsize=4)
def _connect(scheme: str, options: PipelineOptions | None) -> Store:
    if scheme not in _BUCKETS:
        return BeamFiles(scheme)
    module, name, extra = _BUCKETS[scheme]
    try:
        store = getattr(import_module(f"{__package__}.{module}"), name)
    except ImportError:
        raise UserError(f"{scheme}:// paths need ceevent's [{extra}] extra; install it") from None
    return store(options or PipelineOptions([]))
