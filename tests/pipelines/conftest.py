import json
import random
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq
import pytest

from ceevent_core.store import MANIFEST, find_model
from ceevent_pipelines.cli import main

CLAUSES = [
    "昨天下午，云南大理发生5.0级地震，造成3人死亡。",
    "一辆货车与客车在高速公路上相撞，12人受伤。",
    "消防队员迅速赶到现场，将大火扑灭。",
    "警方正在调查事故原因😀。",
    "伤者已被送往医院抢救。",
    "今天天气很好。",
]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Nightly:
    """An input folder, an output folder, and the command between them."""

    def __init__(self, root, capsys):
        self.corpus, self.output, self._capsys = root / "corpus", root / "events", capsys
        self.corpus.mkdir(parents=True)

    def write(self, name, records, mode="w"):
        path = self.corpus / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8") as file:
            for record in records:
                line = record if isinstance(record, str) else json.dumps(record, ensure_ascii=False)
                print(line, file=file)
        return path

    def arguments(self, *options, inputs=None):
        inputs = inputs or [self.corpus]
        return ["extract", *map(str, [*inputs, "--output", self.output, *options])]

    def attempt(self, *options, inputs=None):
        code = main(self.arguments("--workers", 1, *options, inputs=inputs))
        return Outcome(code, *self._capsys.readouterr())

    def run(self, *options, inputs=None):
        """Returns the run's report."""
        before = set(self.output.glob("reports/*"))
        outcome = self.attempt(*options, inputs=inputs)
        assert outcome.code == 0, outcome.err
        [report] = set(self.output.glob("reports/*")) - before
        return json.loads(report.read_text())

    def start(self, *options, **popen):
        command = [Path(sys.executable).with_name("ceevent"), *self.arguments(*options)]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **popen)

    def rows(self, table):
        return pq.read_table(self.output / table).to_pylist()

    def column(self, table, name):
        return sorted((row[name] for row in self.rows(table)), key=str)

    def tables(self):
        """All that must not depend on how the work was done."""
        found = {}
        for table in ("events", "documents", "rejects"):
            rows = self.rows(table)
            for span in (span for row in rows for span in [row, *row.get("arguments", ())]):
                for name in ("run_id", "source", "confidence"):
                    span.pop(name, None)
            found[table] = sorted(rows, key=str)
        return found


@pytest.fixture
def new_nightly(tmp_path, capsys):
    return lambda name: Nightly(tmp_path / name, capsys)


@pytest.fixture
def nightly(new_nightly):
    return new_nightly("nightly")


@pytest.fixture
def articles():
    def make(ids, sentences=2, seed=0):
        choose = random.Random(f"{ids}{seed}").choices
        texts = (f"{CLAUSES[0]}{''.join(choose(CLAUSES, k=sentences - 1))}{seed}" for _ in ids)
        return [{"id": str(id_), "text": text} for id_, text in zip(ids, texts, strict=True)]

    return make


@pytest.fixture
def small_waves(monkeypatch):
    """A few documents then fill a batch, and one batch a wave."""
    monkeypatch.setattr("ceevent_pipelines.job.intake.BATCH_CHARACTERS", 150)
    monkeypatch.setattr("ceevent_pipelines.job.local.FIRST_WAVE", 150)
    monkeypatch.setattr("ceevent_pipelines.job.local.LARGEST_WAVE", 150)


@pytest.fixture(scope="session")
def other_model(tmp_path_factory):
    """The same weights under another id."""
    folder = tmp_path_factory.mktemp("models") / "other"
    shutil.copytree(find_model("news"), folder)
    manifest = json.loads((folder / MANIFEST).read_bytes())
    (folder / MANIFEST).write_text(json.dumps(manifest | {"name": "other"}))
    return folder
