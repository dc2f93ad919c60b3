"""Waves on this machine: the driver reads and commits, and each worker runs one at a time."""

import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from ceevent_core.progress import progress
from ceevent_pipelines.batch import Batch
from ceevent_pipelines.job.intake import Intake
from ceevent_pipelines.job.publish import publish_wave, staged_receipts
from ceevent_pipelines.job.receipt import Receipt
from ceevent_pipelines.job.redo import batches_of_part
from ceevent_pipelines.job.settings import Run
from ceevent_pipelines.output.folder import OutputFolder
from ceevent_pipelines.output.ledger import FileRecord
from ceevent_runners import direct

# In characters. The largest bounds a worker's memory; the first is under a minute for any model.
FIRST_WAVE, LARGEST_WAVE = 150_000, 1_500_000
# Each wave costs a pipeline and a commit, and a kill costs the waves under way.
SHORTEST_SECONDS, LONGEST_SECONDS = 1, 30

# `beam.Create` would copy a wave's text into the graph, several times over.
_wave_input: list[Batch] = []


class LocalWaves:
    def __init__(
        self, run: Run, folder: OutputFolder, beam_args: Sequence[str], workers: int | None
    ) -> None:
        self._run, self._folder, self._beam_args = run, folder, beam_args
        self._workers = workers or direct.allowed_cores()
        self._speed = 0.0  # of one worker, in characters a second

    def redo(self, parts: Sequence[str]) -> Iterator[Receipt]:
        waves = (list(batches_of_part(part, self._run)) for part in parts)
        with progress(None, "Redoing", total=len(parts), unit=" parts") as bar:
            for receipt in self._run_waves(filter(None, waves), min(self._workers, len(parts))):
                bar.update()
                yield receipt

    def extract(self, files: Sequence[FileRecord]) -> Iterator[Receipt]:
        size = sum(file.size for file in files)
        intake: Intake | None = None

        def characters_left() -> float:
            if not intake or not intake.bytes_read:
                return size
            return (size - intake.bytes_read) * intake.characters_read / intake.bytes_read

        intake = Intake(self._run, self._run.id, lambda: self._wave_size(characters_left()))
        ends: dict[str, int] = {}

        def waves() -> Iterator[list[Batch]]:
            batches, start = [], 0
            for batch in intake.batches(files):
                batches.append(batch)
                if batch.label.receipt:
                    ends[batch.label.part], start = intake.bytes_read - start, intake.bytes_read
                    yield batches
                    batches = []

        workers = self._workers if size > FIRST_WAVE else 1
        with progress(None, "Extracting", total=size, unit="B", unit_scale=True) as bar:
            for receipt in self._run_waves(waves(), workers):
                bar.update(ends.pop(receipt.part))
                yield receipt

    def _wave_size(self, characters_left: float) -> float:
        """Waves shrink towards the end, so that the workers finish together."""
        if not self._speed:
            return FIRST_WAVE
        share = max(characters_left / self._workers, self._speed * SHORTEST_SECONDS, FIRST_WAVE)
        return min(share, self._speed * LONGEST_SECONDS, LARGEST_WAVE)

    def _run_waves(self, waves: Iterable[list[Batch]], workers: int) -> Iterator[Receipt]:
        running: dict[Future, str] = {}
        with direct.workers(workers) as pool:
            for number, batches in enumerate(waves):
                wave = f"{self._run.id}-{number:05}"
                if not any(batch.documents or batch.rejects for batch in batches):
                    yield from self._publish(wave, [batches[-1].label.receipt])
                    continue
                staging = self._folder.staging(wave)
                running[pool.submit(_run_wave, batches, self._run, staging, self._beam_args)] = wave
                # One more wave than workers, so that none waits for the driver.
                yield from self._finish(running, leave=workers if workers > 1 else 0)
            yield from self._finish(running, leave=0)

    def _finish(self, running: dict[Future, str], leave: int) -> Iterator[Receipt]:
        while done := wait(running, None if len(running) > leave else 0, FIRST_COMPLETED).done:
            for future in done:
                seconds, wave = future.result(), running.pop(future)
                [receipt] = staged_receipts(self._folder, wave)
                self._speed = max(receipt.tally.totals["characters"], FIRST_WAVE) / seconds
                yield from self._publish(wave, [receipt])

    def _publish(self, wave: str, receipts: list[Receipt]) -> list[Receipt]:
        publish_wave(self._folder, wave, receipts)
        return receipts


def _run_wave(batches: list[Batch], run: Run, staging: str, beam_args: Sequence[str]) -> float:
    """Returns the seconds that the wave took, start-up aside."""
    import apache_beam as beam  # the driver of several workers never needs it

    from ceevent_pipelines.job.write import WriteParts
    from ceevent_pipelines.transforms import ExtractBatches

    pipeline = direct.new_pipeline(beam_args)
    run.model.load()
    started = time.monotonic()
    _wave_input[:] = reversed(batches)
    _ = (
        pipeline
        | beam.Impulse()
        | "Read" >> beam.FlatMap(_read_wave)
        | ExtractBatches(run.model, run.selection, spread=False)
        | WriteParts(staging, in_order=True)
    )
    direct.run_pipeline(pipeline)
    return time.monotonic() - started


def _read_wave(_: bytes) -> Iterator[Batch]:
    while _wave_input:
        yield _wave_input.pop()
