"""Times the library, the commands and the job, beside BERT in the same run.

    python benchmarks/speed.py [NEWS.jsonl] [--only SECTION...]

The default input is the articles that no bundled model has seen; models/prepare.py writes it.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from importlib.util import find_spec
from itertools import count, cycle
from pathlib import Path

import yardstick

from ceevent_core import load_model
from ceevent_core.store import bundled_models
from ceevent_core.text import parse

PROGRAM = Path(sys.executable).with_name("ceevent")
UNSEEN = Path("build/corpora/articles-unseen.jsonl")
SENTENCE = "3月8日凌晨，青川县发生5.2级地震，消防官兵连夜赶赴灾区。"


def read_articles(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def json_lines(texts):
    records = ({"id": i, "text": text} for i, text in enumerate(texts))
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records)


def seconds(work, repeats=3):
    """The median."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def first(texts, characters):
    for text in cycle(texts):
        if characters <= 0:
            return
        characters -= len(text)
        yield text


def rate(model, texts):
    """Each text has a date of its own, which is the most work."""
    days = [date(2020, 1, 1) + timedelta(number % 2000) for number in range(len(texts))]
    model.extract(SENTENCE)
    return sum(map(len, texts)) / seconds(lambda: sum(map(len, model.extract_many(texts, days))))


def command(*arguments):
    subprocess.run([PROGRAM, *arguments], check=True, capture_output=True)


def library(articles, models):
    """Characters a second on one core."""
    bert = None
    if find_spec("transformers"):
        bert = yardstick.characters_a_second(articles)
        print(f"{'BERT, the encoder alone':28}{bert:10,.0f}")
    for name in models:
        speed = rate(load_model(name), articles)
        print(f"{name:28}{speed:10,.0f}", f"{speed / bert:6.0f} times BERT" if bert else "")


def shapes(articles, models):
    """Characters a second on the same text, cut in other ways."""
    model, whole = load_model(models[0]), "\n\n".join(first(articles, 1_000_000))
    for shape, texts in {
        "articles": articles,
        "headlines": [parse([text]).sentences()[0] for text in articles] * 20,
        "a million characters": [whole],
        "those without punctuation": ["".join(filter(str.isalnum, whole))],
    }.items():
        print(f"{shape:28}{rate(model, texts):10,.0f}")


def latency(articles, models):
    """Seconds for the smallest piece of work."""
    model = load_model(models[0])
    print(f"{'one sentence':28}{seconds(lambda: model.extract(SENTENCE), 501):10.5f}")
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "one.txt")).write_text(SENTENCE, encoding="utf-8")
        outputs = (f"{folder}/{number}" for number in count())
        for name, work in {
            "--help": lambda: command("--help"),
            "models": lambda: command("models"),
            "try": lambda: command("try", SENTENCE, "--model", models[0]),
            "extract, one document": lambda: command(
                "extract", source, "--model", models[0], "--output", next(outputs)
            ),
        }.items():
            print(f"{name:28}{seconds(work):10.2f}")


def job(articles, models):
    """Characters a second, start-up aside: a large run's time less a small run's."""
    alone = rate(load_model(models[0]), articles)
    print(f"{'the library, one core':28}{alone:10,.0f}")

    def timed(characters):
        with tempfile.TemporaryDirectory() as folder:
            lines = json_lines(first(articles, characters))
            (source := Path(folder, "news.jsonl")).write_text(lines, encoding="utf-8")
            options = "--model", models[0], "--workers", "2", "--output", f"{folder}/events"
            return seconds(lambda: command("extract", source, *options), 1)

    small, large = 4 * alone, 64 * alone
    speed = (large - small) / (timed(large) - timed(small))
    print(f"{'extract, 2 workers':28}{speed:10,.0f} {speed / alone:6.2f} times the library")


def main():
    sections = {section.__name__: section for section in (library, shapes, latency, job)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", nargs="?", default=UNSEEN, type=Path)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument("--models", nargs="+", default=sorted(bundled_models(), reverse=True))
    args = parser.parse_args()
    articles = read_articles(args.news)
    for name in args.only:
        print(f"\n{name}: {sections[name].__doc__}")
        sections[name](articles, args.models)


if __name__ == "__main__":
    main()
