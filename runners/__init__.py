"""What DirectRunner, Flink and Dataflow each need."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from ceevent_core.errors import UserError

LOCAL = "DirectRunner"
# Each module has `check(options, local_paths)`, which raises UserError and returns more options.
CLUSTERS = {"FlinkRunner": "flink", "PortableRunner": "flink", "DataflowRunner": "dataflow"}


@dataclass(frozen=True)
class Runner:
    name: str
    beam_args: Sequence[str] = field(default=(), repr=False)  # a local run's may hold keys

    @property
    def is_local(self) -> bool:
        return self.name == LOCAL

    @contextmanager
    def pipeline_options(self) -> Iterator[Any]:
        """Options for one pipeline on a cluster. Run it, and wait for it, inside the block."""
        from ceevent_runners.submission import submission

        with submission(self.beam_args) as options:
            yield options


def choose_runner(beam_args: Sequence[str], paths: Sequence[str]) -> Runner:
    """Finds the mistakes that would otherwise show minutes after submission.

    `paths` are those that workers must reach.
    """
    if not beam_args:  # spares a run with nothing to do the import of Beam
        return Runner(LOCAL)
    from ceevent_runners import beam_options

    options = beam_options.parse(beam_args)
    name = options.runner = _full_name(options.runner or LOCAL)
    if name == LOCAL:
        beam_options.check_local(options)
        return Runner(name, beam_args)
    beam_options.check_cluster(options)
    cluster = import_module(f"{__name__}.{CLUSTERS[name]}")
    defaults = cluster.check(options, [path for path in paths if "://" not in path])
    # The last value of an option counts.
    runner = Runner(name, [*defaults, *beam_args, f"--runner={name}"])
    beam_options.validate(runner.beam_args, name)
    return runner


def _full_name(given: str) -> str:
    names = (LOCAL, *CLUSTERS)
    for name in names:
        if given.lower() in (name.lower(), name.lower().removesuffix("runner")):
            return name
    raise UserError(f"unsupported runner {given!r}; choose one of {', '.join(names)}")
