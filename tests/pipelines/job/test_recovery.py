"""Whatever stops a run, the next one finishes, and the tables equal a clean run's."""

import errno
import itertools
import os
import resource
import shutil
import signal
import time
from collections import Counter
from pathlib import Path

import pytest

from ceevent_pipelines.output.folder import OutputFolder
from ceevent_pipelines.storage.disk import Disk


def fail_from(patch, step):
    """From that change on, the disk takes no more: what a kill or a full disk leaves behind."""
    steps = itertools.count()

    def failing(change):
        def attempt(*args):
            if next(steps) >= step:
                raise OSError(errno.ENOSPC, "No space left on device")
            return change(*args)

        return attempt

    for name in ("write", "move", "delete", "delete_folder"):
        patch.setattr(Disk, name, failing(getattr(Disk, name)))


def assert_safe_to_read(nightly):
    """Every file is whole, no id is there twice, and no event lacks its document."""
    if (nightly.output / "rejects").exists():
        documents = nightly.rows("documents")
        assert max(Counter(row["doc_id"] for row in documents).values(), default=1) == 1
        assert set(nightly.column("events", "doc_key")) <= {row["doc_key"] for row in documents}


@pytest.mark.parametrize("night", ["first", "replacing", "redo"])
def test_a_fault_at_every_step(nightly, articles, other_model, tmp_path, night):
    nightly.write("today.jsonl", [*articles([1, 2]), "{broken"])
    options, saved = [], tmp_path / "saved"
    nightly.output.mkdir()
    if night != "first":
        nightly.run()
    if night == "replacing":
        nightly.write("today.jsonl", articles([2, 3], seed=1))
    if night == "redo":
        options = ["--model", other_model, "--redo"]
    shutil.copytree(nightly.output, saved)
    nightly.run(*options)
    expected = nightly.tables()

    for step in itertools.count():
        shutil.rmtree(nightly.output)
        shutil.copytree(saved, nightly.output)
        with pytest.MonkeyPatch.context() as patch:
            fail_from(patch, step)
            outcome = nightly.attempt(*options)
        if outcome.code == 0:
            break
        assert (outcome.code, outcome.err.count("\n")) == (1, 1)
        assert_safe_to_read(nightly)
        with pytest.MonkeyPatch.context() as patch:  # and once more, while it recovers
            fail_from(patch, step % 3)
            nightly.attempt(*options)
        nightly.run(*options)
        assert nightly.tables() == expected, step
        assert not list(nightly.output.glob("_ceevent/staging/*"))
    assert step > 10


def test_a_second_job_is_refused(nightly, articles):
    nightly.write("a.jsonl", articles([1]))
    with OutputFolder(str(nightly.output)).locked():
        outcome = nightly.attempt()
    assert outcome.code == 1
    assert "another job" in outcome.err
    assert nightly.run()["documents"] == 1


def test_a_real_write_error_is_one_line(nightly, articles):
    nightly.write("a.jsonl", articles(range(300), 4))
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limit[1]))
    try:
        outcome = nightly.attempt()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert nightly.run()["documents"] == 300


def workers_of(job):
    children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    return [int(pid) for pid in children if b"spawn_main" in command_of(pid)]


def command_of(pid):
    """Empty once the process has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return b""


def network_sockets(pid):
    tables = [Path("/proc/net", name) for name in ("tcp", "tcp6", "udp", "udp6")]
    lines = (line for table in tables if table.exists() for line in table.read_text().splitlines())
    sockets = {f"socket:[{line.split()[9]}]" for line in lines}
    return sockets & {Path(os.path.realpath(fd)).name for fd in Path(f"/proc/{pid}/fd").iterdir()}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="finds workers through /proc")
def test_real_kills_of_a_worker_and_of_the_driver(new_nightly, articles):
    clean, killed = new_nightly("clean"), new_nightly("killed")
    # Mostly Latin text, which fills waves and costs the model little.
    records = [r | {"text": r["text"] + "Filler. " * 1000} for r in articles(range(100))]
    for nightly in (clean, killed):
        nightly.write("a.jsonl", records)
    clean.run()

    job = killed.start("--workers", 2)
    wait_until(lambda: len(workers_of(job)) == 2)
    os.kill(workers_of(job)[0], signal.SIGKILL)
    assert "a worker died" in job.communicate(timeout=60)[1]
    assert job.returncode == 1

    job = killed.start("--workers", 2)
    wait_until(lambda: any(killed.output.glob("events/2*")))
    job.send_signal(signal.SIGSTOP)  # so that it cannot finish while it is inspected
    workers = workers_of(job)
    sockets = [network_sockets(pid) for pid in (job.pid, *workers)]
    job.kill()
    job.communicate()
    wait_until(lambda: not any(map(command_of, workers)))
    assert_safe_to_read(killed)
    assert sockets == [set()] * 3

    assert 0 < killed.run()["documents"] < len(records)
    assert killed.tables() == clean.tables()
