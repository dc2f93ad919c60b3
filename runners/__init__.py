"""What DirectRunner, Flink and Dataflow each need."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ceevent_core.errors import UserError


@dataclass(frozen=True)
class Runner:
    name: str
    beam_args: Sequence[str] = ()

    @property
    def is_local(self) -> bool:
        return self.name.lower() in ("direct", "directrunner")

    @contextmanager
    def pipeline_options(self) -> Iterator[Any]:
        from apache_beam.options.pipeline_options import PipelineOptions

        yield PipelineOptions(list(self.beam_args))


def choose_runner(beam_args: Sequence[str], paths: Sequence[str]) -> Runner:
    if not beam_args:  # spares a run with nothing to do the import of Beam
        return Runner("DirectRunner")
    from apache_beam.options.pipeline_options import PipelineOptions

    known = PipelineOptions([]).get_all_options()
    for argument in beam_args:
        name = argument.partition("=")[0]
        if name.startswith("-") and name.lstrip("-") not in known:
            raise UserError(f"unknown option {name} (see `ceevent extract --help`)")
    runner = PipelineOptions(list(beam_args)).get_all_options()["runner"]
    return Runner(runner or "DirectRunner", beam_args)
