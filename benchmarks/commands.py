"""Times the commands around the job on a small input and on ten times that, and each reader.

python models/prepare.py && CEEVENT_DATA=... python benchmarks/commands.py
"""

import gzip
import io
import os
import tempfile
from pathlib import Path

import pyarrow as pa
from pyarrow import csv, parquet
from scale import measure
from speed import PROGRAM, UNSEEN, first, json_lines, rate, read_articles, seconds

from ceevent_core import load_model
from ceevent_pipelines.readers import ReadOptions, read_documents

CEC = sorted(Path(os.environ["CEEVENT_DATA"], "cec/train").rglob("*.xml"))
MILLION_EVENTS = 36_000  # articles, for `emergency`


def commands(articles, folder, tenths):
    def timed(name, *arguments):
        print(f"{name:24}{tenths:3} tenths {measure([PROGRAM, *arguments])}", flush=True)

    corpus, source, events = CEC[: 20 * tenths], folder / "news.jsonl", folder / "events"
    timed("train, li2012", "train", *corpus, "--recipe", "li2012", "--output", folder / "model")
    timed("evaluate", "evaluate", *corpus, "--model", "emergency")
    texts = (articles[i % len(articles)] for i in range(MILLION_EVENTS * tenths // 10))
    source.write_text(json_lines(texts), encoding="utf-8")
    timed("extract", "extract", source, "--model", "emergency", "--output", events)
    timed("review", "review", events, "--output", page := folder / "page.html")
    timed("export, doccano", "export", events, "--output", folder / "documents.jsonl")
    timed("export, arguments", "export", events, "--output", folder / "rows", "--format", "jsonl")
    count = parquet.read_table(events / "events", columns=[]).num_rows
    print(f"{count:,} events, on a page of {page.stat().st_size:,} bytes")


def readers(articles):
    """Each format's share of the time that reading and the default model take together."""
    texts = list(first(articles, 5_000_000))
    lines, table = json_lines(texts), pa.table({"text": texts})
    csv.write_csv(table, sheet := io.BytesIO())
    parquet.write_table(table, columns := io.BytesIO())
    model = sum(map(len, texts)) / rate(load_model(), articles)
    for name, files in {
        "utf-8.jsonl": [lines.encode()],
        "utf-16.jsonl": [lines.encode("utf-16")],
        "gb18030.jsonl": [lines.encode("gb18030")],
        "utf-8.jsonl.gz": [gzip.compress(lines.encode(), 6)],
        "utf-8.csv": [sheet.getvalue()],
        "columns.parquet": [columns.getvalue()],
        "one-article-utf-8.txt": [text.encode() for text in texts],
        "one-article-gb18030.txt": [text.encode("gb18030") for text in texts],
    }.items():
        reading = seconds(lambda name=name, files=files: _read(name, files), 1)
        print(f"{name:28}{reading / (reading + model):6.1%}")


def _read(name, files):
    for data in files:
        list(read_documents(io.BytesIO(data), name, ReadOptions()))


if __name__ == "__main__":
    news = read_articles(UNSEEN)
    for size in (1, 10):
        with tempfile.TemporaryDirectory() as temporary:
            commands(news, Path(temporary), size)
    readers(news)
