"""How the job's time and memory grow with its input.

    CEEVENT_DATA=... python benchmarks/scale.py [--characters N] [options of `ceevent extract`]

Runs the job on each shape of input, at N characters and at ten times that, and then once more
with nothing new. Memory is the peak of the largest process.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from ceevent_pipelines.readers import Document, ReadOptions, read_documents

# name: characters in a document, and whether each is a file of its own
SHAPES = {
    "articles": (800, False),
    "headlines": (25, False),
    "long": (1_000_000, False),
    "files": (100, True),
}


def news() -> Iterator[str]:
    for path in sorted(Path(os.environ["CEEVENT_DATA"], "news").glob("*.jsonl*")):
        with path.open("rb") as stream:
            records = read_documents(stream, str(path), ReadOptions())
            yield from (record.text for record in records if isinstance(record, Document))


def cut(size: int, characters: int) -> Iterator[str]:
    articles, text = cycle(news()), ""
    for _ in range(max(characters // size, 1)):
        while len(text) < size:
            text += next(articles)
        yield text[:size]
        text = text[size:]


def write_corpus(folder: Path, shape: str, characters: int) -> None:
    size, as_files = SHAPES[shape]
    folder.mkdir()
    if as_files:
        for number, text in enumerate(cut(size, characters)):
            (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        return
    with (folder / "news.jsonl").open("w", encoding="utf-8") as file:
        for number, text in enumerate(cut(size, characters)):
            print(json.dumps({"id": number, "text": text}, ensure_ascii=False), file=file)


def measure(command: list[str | Path]) -> str:
    started = time.monotonic()
    job = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(job.pid, 0)
    if status:
        sys.exit("the job failed")
    seconds, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:7.1f} s {cpu:7.1f} s CPU {usage.ru_maxrss / 1024:5.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--characters", type=int, default=2_000_000)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    args, options = parser.parse_known_args()
    program = Path(sys.executable).with_name("ceevent")
    for shape in args.shapes:
        for characters in (args.characters, 10 * args.characters):
            with tempfile.TemporaryDirectory() as folder:
                corpus, output = Path(folder, "corpus"), Path(folder, "events")
                write_corpus(corpus, shape, characters)
                command = [program, "extract", corpus, "--output", output, *options]
                first, again = measure(command), measure(command)
            print(f"{shape:10}{characters:12,} {first} | nothing new {again}", flush=True)


if __name__ == "__main__":
    main()
