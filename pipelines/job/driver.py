"""One run of the job, from the command's arguments to its report."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ceevent_core.errors import UserError
from ceevent_pipelines.job.listing import list_input
from ceevent_pipelines.job.local import LocalWaves
from ceevent_pipelines.job.plan import Plan, make_plan
from ceevent_pipelines.job.publish import add_kept_columns, publish_settings
from ceevent_pipelines.job.report import RejectLimit, Report
from ceevent_pipelines.job.settings import OnChange, Run, parts_to_redo, reading_digest, settle
from ceevent_pipelines.models import ModelRef
from ceevent_pipelines.output.folder import OutputFolder, is_output
from ceevent_pipelines.output.ledger import Ledger
from ceevent_pipelines.readers import ReadOptions
from ceevent_pipelines.selection import EVERYTHING, Selection
from ceevent_pipelines.storage import absolute, is_remote
from ceevent_runners import choose_runner

if TYPE_CHECKING:
    from ceevent_pipelines.job.cluster import ClusterWaves


@dataclass(frozen=True)
class Request:
    inputs: Sequence[str]
    output: str
    model: str
    options: ReadOptions = field(default_factory=ReadOptions)
    selection: Selection = EVERYTHING
    on_change: OnChange = OnChange.STOP
    max_rejects: RejectLimit | None = None
    workers: int | None = None
    beam_args: Sequence[str] = ()


class Job:
    def __init__(self, request: Request) -> None:
        """Finds the user's mistakes, before anything is written."""
        self._request = request
        paths = [*request.inputs, request.output, *filter(is_remote, [request.model])]
        self._runner = choose_runner(request.beam_args, paths)
        if any(map(is_remote, paths)):
            from ceevent_pipelines.storage.remote import use_options

            use_options(request.beam_args)
        self._model = ModelRef.find(request.model)
        self._selection = request.selection.among(self._model.types)
        self._folder = OutputFolder(absolute(request.output))
        if not request.inputs and not is_output(self._folder.path):
            raise UserError(f"{request.output} holds no earlier output to redo")
        self._entries = list_input(request.inputs, self._folder.path)

    def preview(self) -> tuple[Plan, list[str]]:
        """The files that a run would read, and the parts that it would redo."""
        self._folder.load()
        self._folder.ledger.add(self._settle())
        return self._plan(), parts_to_redo(self._folder.ledger)

    def run(self) -> Report:
        run_id = f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{secrets.token_hex(3)}"
        folder = self._folder
        report = Report(run_id, folder.path, self._model.id, self._runner.name)
        with folder.locked():
            settings = self._settle()
            try:
                self._update(settings, report)
            except BaseException:
                with suppress(OSError):  # the first error says more
                    folder.add_report(run_id, report.encode())
                raise
            report.conclude(self._request.max_rejects)
            folder.add_report(run_id, report.encode())
        return report

    def _update(self, settings: Ledger, report: Report) -> None:
        folder, run_id = self._folder, report.run_id
        publish_settings(folder, f"{run_id}-settings", settings)
        columns = tuple(folder.ledger.kept_columns)
        run = Run(run_id, folder.path, self._model, self._request.options, columns, self._selection)

        if parts := parts_to_redo(folder.ledger):
            for receipt in self._waves(run).redo(parts):
                report.add(receipt)
        publish_settings(folder, f"{run_id}-redone", replace(settings, redoing=False))
        add_kept_columns(folder, f"{run_id}-columns")

        plan = self._plan()
        report.files = plan.counts()
        if plan.moved:
            moved = Ledger(files={record.identity: record for record in plan.moved})
            folder.commit(f"{run_id}-moved", moved)
        if files := plan.to_read:
            for receipt in self._waves(run).extract(files):
                report.add(receipt)
        folder.compact(f"{run_id}-ledger")

    def _settle(self) -> Ledger:
        options, on_change = self._request.options, self._request.on_change
        return settle(self._folder.ledger, self._model, options, self._selection, on_change)

    def _plan(self) -> Plan:
        folder, reading = self._folder, reading_digest(self._request.options)
        return make_plan(self._entries, folder.ledger, reading, folder.entry_count)

    def _waves(self, run: Run) -> "LocalWaves | ClusterWaves":
        if self._runner.is_local:
            return LocalWaves(run, self._folder, self._request.beam_args, self._request.workers)
        from ceevent_pipelines.job.cluster import ClusterWaves  # imports Beam

        return ClusterWaves(run, self._folder, self._runner)
