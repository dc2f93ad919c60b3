"""One wave on Flink or Dataflow. Workers read the files; the driver only shares them out."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import apache_beam as beam
from apache_beam.runners.runner import PipelineState

from ceevent_pipelines.batch import Batch
from ceevent_pipelines.job.intake import Intake
from ceevent_pipelines.job.publish import publish_wave, staged_receipts
from ceevent_pipelines.job.receipt import Receipt
from ceevent_pipelines.job.redo import batches_of_part
from ceevent_pipelines.job.settings import Run
from ceevent_pipelines.job.write import WriteParts
from ceevent_pipelines.output.folder import OutputFolder
from ceevent_pipelines.output.ledger import FileRecord, file_record
from ceevent_pipelines.storage import store_of
from ceevent_pipelines.transforms import ExtractBatches
from ceevent_runners import Runner

PART_CHARACTERS = 8_000_000
# A share is read by one worker, and gives at least one part.
SHARE_BYTES, SHARE_FILES = 20_000_000, 2_000


class ClusterWaves:
    def __init__(self, run: Run, folder: OutputFolder, runner: Runner) -> None:
        self._run, self._folder, self._runner = run, folder, runner

    def redo(self, parts: Sequence[str]) -> list[Receipt]:
        return self._run_wave(f"{self._run.id}-redo", parts, batches_of_part)

    def extract(self, files: Sequence[FileRecord]) -> list[Receipt]:
        # The lists are staged as files, because a runner limits the size of a job's graph.
        wave, paths = self._run.id, []
        for number, share in enumerate(_shares(files)):
            paths.append(f"{self._folder.staging(wave)}/shares/{number:05}")
            self._folder.store.write(paths[-1], json.dumps(share).encode())
        return self._run_wave(wave, paths, _read_share)

    def _run_wave(
        self, wave: str, tasks: Sequence[str], read: Callable[[str, Run], Iterator[Batch]]
    ) -> list[Receipt]:
        staging = self._folder.staging(wave)
        run = replace(self._run, model=self._run.model.shipped_to(f"{staging}/model"))
        with self._runner.pipeline_options() as options:
            pipeline = beam.Pipeline(options=options)
            _ = (
                pipeline
                | beam.Create(tasks)
                | "Read" >> beam.FlatMap(read, run)
                | "SpreadBatches" >> beam.Reshuffle()
                | ExtractBatches(run.model, run.selection)
                | WriteParts(staging)
            )
            state = pipeline.run().wait_until_finish()
        if state != PipelineState.DONE:
            raise OSError(f"the job ended as {state}, and nothing was published; run again")
        receipts = staged_receipts(self._folder, wave)
        publish_wave(self._folder, wave, receipts)
        return receipts


def _shares(files: Sequence[FileRecord]) -> Iterator[Sequence[FileRecord]]:
    start = size = 0
    for end, file in enumerate(files, 1):
        size += file.size
        if size >= SHARE_BYTES or end - start == SHARE_FILES or end == len(files):
            yield files[start:end]
            start, size = end, 0


def _read_share(path: str, run: Run) -> Iterator[Batch]:
    files = map(file_record, json.loads(store_of(path).read(path)))
    prefix = f"{run.id}-{path.rpartition('/')[2]}"
    yield from Intake(run, prefix, lambda: PART_CHARACTERS).batches(files)
