"""Trains on some of FewFC's sentences as a user would, with no flag, and scores its test split.

CEEVENT_DATA=... python benchmarks/learning_curve.py 120 500 2000
"""

import os
import random
import resource
import subprocess
import sys
import time
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("ceevent")
FEWFC = Path(os.environ["CEEVENT_DATA"], "fewfc")
FOLDER = Path("build/learning-curve")


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    lines = (FEWFC / "train.jsonl").read_bytes().splitlines()
    random.Random(0).shuffle(lines)
    FOLDER.mkdir(parents=True, exist_ok=True)
    for size in map(int, sys.argv[1:]):
        corpus, model = FOLDER / f"{size}.jsonl", FOLDER / str(size)
        corpus.write_bytes(b"\n".join(lines[:size]))
        started, cpu = time.monotonic(), cpu_seconds()
        subprocess.run([PROGRAM, "train", corpus, "--output", model], check=True)
        minutes, cpu_minutes = (time.monotonic() - started) / 60, (cpu_seconds() - cpu) / 60
        print(f"\n{size} sentences: {minutes:.1f} minutes, {cpu_minutes:.1f} of CPU", flush=True)
        subprocess.run([PROGRAM, "evaluate", FEWFC / "test.jsonl", "--model", model], check=True)


if __name__ == "__main__":
    main()
