"""The checks behind ../smoke-test."""

import argparse
import json
import math
import random
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from cluster import Cluster
from processes import Failure, running, wait_for

from ceevent_core.store import bundled_models
from ceevent_pipelines.batch import BATCH_CHARACTERS

KEYS = {"events": "event_id", "documents": "doc_key", "rejects": "reject_key"}
LONG_SENTENCES = BATCH_CHARACTERS // 12  # three pieces
SENTENCES = [
    "昨天下午，四川省宜宾市发生5.2级地震，造成3人死亡、12人受伤。",
    "一辆货车在高速公路上与客车相撞，消防人员赶到现场救出被困司机。",
    "化工厂仓库突然起火并发生爆炸，附近居民已被紧急疏散。",
    "华岳科技公告称，控股股东将其持有的1200万股股份质押给银行。",
    "该公司拟以3亿元收购江南电子60%的股权，并已签署合同。",
    "当天天气晴朗，街上行人不多。",
]
TIMED_COPIES = 50
VICTIMS = {"worker": Cluster.kill_worker, "task-manager": Cluster.kill_task_manager}


def write_corpus(folder: Path, articles: int) -> None:
    choose = random.Random(0).choices
    # The last is long enough to be split among workers.
    texts = ["".join(choose(SENTENCES, k=k)) for k in [*[5] * articles, LONG_SENTENCES]]
    lines = [json.dumps({"id": number, "text": text}) for number, text in enumerate(texts)]
    folder.mkdir()
    (folder / "news.jsonl").write_text("\n".join(['{"text": "broken', *lines]))
    (folder / "快讯 [1].txt").write_text(SENTENCES[0], encoding="gbk")


def compare(
    folder: Path, model: str, beam_args: list[str], meanwhile: Callable[[], None] = lambda: None
) -> str:
    expected, found = folder / f"{model}-direct", folder / f"{model}-flink"
    _extract(expected, ["--model", model, "--workers=1"], lambda: None)
    _extract(found, ["--model", model, *beam_args], meanwhile)
    return "equal in " + ", ".join(_compare_table(table, expected, found) for table in KEYS)


def compare_after_kill(folder: Path, jars: Path, victim: str, beam_args: list[str]) -> str:
    def interrupt() -> None:
        wait_for("the job to reach the model", cluster.is_extracting)
        VICTIMS[victim](cluster)

    with ExitStack() as stack:
        cluster = Cluster(jars, folder, stack)
        result = compare(folder, "news", [*cluster.beam_args, *beam_args], interrupt)
        if not (restarts := cluster.restarts()):
            raise Failure("the kill did not disturb the job, so it shows nothing")
    return f"{result}, after {restarts} restarts"


def compare_speed(folder: Path, jars: Path, news: Path, beam_args: list[str]) -> str:
    """Start-up aside: a large run's time less a small one's, after a run that warms Flink up."""
    numbers = count()

    def seconds(copies: int, options: list[str]) -> float:
        corpus = folder / str(next(numbers)) / "corpus"
        corpus.mkdir(parents=True)
        (corpus / news.name).write_bytes(news.read_bytes() * copies)
        started = time.monotonic()
        _extract(corpus.with_name("events"), options, lambda: None)
        return time.monotonic() - started

    direct = seconds(TIMED_COPIES + 1, ["--workers=2"]) - seconds(1, ["--workers=2"])
    with ExitStack() as stack:
        options = [*Cluster(jars, folder, stack).beam_args, *beam_args]
        _, small, large = (seconds(copies, options) for copies in (1, 1, TIMED_COPIES + 1))
    return f"{large - small:.0f} s and {small:.0f} s of start-up, against {direct:.0f} s directly"


def _extract(output: Path, options: list[str], meanwhile: Callable[[], None]) -> None:
    corpus, log = output.with_name("corpus"), Path(f"{output}.log")
    with running(["ceevent", "extract", str(corpus), f"--output={output}", *options], log) as job:
        meanwhile()
        wait_for(output.name, lambda: job.poll() is not None)
    if job.returncode:
        raise Failure(f"exit code {job.returncode}\n{log.read_text()[-3000:]}")


def _compare_table(table: str, *folders: Path) -> str:
    expected, found = (
        pq.read_table(folder / table).drop_columns("run_id").sort_by(KEYS[table]).to_pylist()
        for folder in folders
    )
    if not expected or len(found) != len(expected):
        raise Failure(f"{len(found)} {table} on Flink, {len(expected)} on DirectRunner")
    for ours, theirs in zip(expected, found, strict=True):
        if not _equal(ours, theirs):
            raise Failure(f"{table} differ:\n{ours!s:.1000}\n{theirs!s:.1000}")
    return f"{len(found):,} {table}"


def _equal(a: Any, b: Any) -> bool:
    match a, b:
        case dict(), dict():
            return list(a) == list(b) and _equal(list(a.values()), list(b.values()))
        case list(), list():
            return len(a) == len(b) and all(map(_equal, a, b))
        case float(), float():
            return math.isclose(a, b, abs_tol=1e-4)
    return a == b


def main() -> int:
    parser = argparse.ArgumentParser(prog="smoke-test", allow_abbrev=False)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--kill", choices=VICTIMS, help="on a standalone cluster, in mid-run")
    parser.add_argument("--time", type=Path, metavar="NEWS.jsonl", help="against DirectRunner")
    args, beam_args = parser.parse_known_args()
    jar = f"--flink_job_server_jar={args.build}/job-server.jar"
    beam_args = ["--runner=FlinkRunner", jar, "--parallelism=2", *beam_args]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the children are stopped

    folder, passed, failed = Path(tempfile.mkdtemp(prefix="ceevent-flink-")), 0, 0
    write_corpus(folder / "corpus", articles=500 if args.kill else 20)
    checks = {model: partial(compare, folder, model, beam_args) for model in bundled_models()}
    if args.kill:
        check = partial(compare_after_kill, folder, args.build / "lib", args.kill, beam_args)
        checks = {f"{args.kill} killed": check}
    if args.time:
        checks = {"speed": partial(compare_speed, folder, args.build / "lib", args.time, beam_args)}
    for name, check in checks.items():
        started = time.monotonic()
        try:
            print(f"{name}: {check()} ({time.monotonic() - started:.0f} s)", flush=True)
            passed += 1
        except Failure as failure:
            print(f"{name}: FAILED, {failure}\nThe logs are in {folder}", flush=True)
            failed += 1
    if not failed:
        shutil.rmtree(folder)
    print(f"Flink: {passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
