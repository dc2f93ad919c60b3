"""What a run did: a JSON report for programs, and a summary for people."""

import json
import time
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from ceevent_pipelines.batch import MODEL_ERROR
from ceevent_pipelines.job.receipt import FileError, Receipt, Tally

_TOTALS = ("documents", "characters", "events", "groups", "dated", "rejects")
_HISTORY = ("unchanged", "replaced", "redone")
_LISTED = 8


class Status(StrEnum):
    SUCCESS = auto()
    FAILURE = auto()
    USAGE = auto()
    TOO_MANY_REJECTS = auto()


class RejectLimit(NamedTuple):
    amount: float
    is_percent: bool


@dataclass
class Report:
    run_id: str
    output: str
    model: str
    runner: str
    status: Status = Status.FAILURE
    files: dict[str, int] = field(default_factory=dict)
    tally: Tally = field(default_factory=Tally)
    errors: list[FileError] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def add(self, receipt: Receipt) -> None:
        totals = self.tally.totals
        if receipt.is_redo:
            totals["redone"] += receipt.tally.totals["documents"]
        totals["replaced"] += sum(map(len, receipt.replaces.values()))
        self.tally.add(receipt.tally)
        self.errors += receipt.errors

    def conclude(self, limit: RejectLimit | None) -> None:
        totals = self.tally.totals
        failed = self.tally.rejects_by_reason[MODEL_ERROR]  # these are in both tables
        usable = totals["documents"] + totals["unchanged"] - failed
        if limit is None:
            allowed = totals["rejects"] if usable else 0.0
        elif limit.is_percent:
            allowed = (usable + totals["rejects"]) * limit.amount / 100
        else:
            allowed = limit.amount
        if self.errors:
            is_usage = all(error.is_usage for error in self.errors)
            self.status = Status.USAGE if is_usage else Status.FAILURE
        else:
            self.status = Status.TOO_MANY_REJECTS if totals["rejects"] > allowed else Status.SUCCESS

    def encode(self) -> bytes:
        report = {
            "run_id": self.run_id,
            "status": self.status,
            "model": self.model,
            "runner": self.runner,
            "seconds": round(time.monotonic() - self.started, 3),
            "files": self.files,
            **{name: self.tally.totals[name] for name in (*_TOTALS, *_HISTORY)},
            "events_by_type": dict(self.tally.events_by_type.most_common()),
            "events_by_status": dict(self.tally.events_by_status.most_common()),
            "groups_by_status": dict(self.tally.groups_by_status.most_common()),
            "rejects_by_reason": dict(self.tally.rejects_by_reason.most_common()),
            "encodings": dict(self.tally.encodings.most_common()),
            "errors": [error.message for error in self.errors],
        }
        return json.dumps(report, ensure_ascii=False, indent=2).encode(errors="replace") + b"\n"

    def summary(self) -> str:
        totals, seconds = self.tally.totals, time.monotonic() - self.started
        files = f"files      {_listed(Counter(self.files)) or 0}".replace("_", " ")
        if not +totals:
            return f"Nothing new for {self.output}\n{files}"
        history = Counter({name: totals[name] for name in ("replaced", "redone")})
        by_type = self.tally.events_by_type
        lines = [
            files,
            _counted("documents", totals["documents"], history),
            _counted("events", totals["events"], self.tally.events_by_status, " mentions"),
            _counted("", totals["groups"], self.tally.groups_by_status, " groups within documents"),
            f"dated      {totals['dated']:,} of the mentions",
            _counted("types", len(by_type), by_type, " in the mentions"),
            _counted("rejects", totals["rejects"], self.tally.rejects_by_reason),
            f"speed      {totals['characters']:,} characters in {seconds:.1f} s with start-up, "
            f"{totals['characters'] / seconds:,.0f} a second",
            f"output     {self.output} (run {self.run_id})",
        ]
        if totals["unchanged"]:
            lines[1] += f"; {totals['unchanged']:,} more were already there"
        return "\n".join(lines)


def _listed(counts: Counter[str]) -> str:
    listed = [f"{count:,} {name}" for name, count in counts.most_common() if count]
    return ", ".join(listed[:_LISTED]) + (", ..." if listed[_LISTED:] else "")


def _counted(label: str, total: int, kinds: Counter[str], unit: str = "") -> str:
    return f"{label:11}{total:,}{unit}" + (f" ({_listed(kinds)})" if +kinds else "")
