"""Measures dates, groups and calibration on the test splits. Run models/prepare.py first.

    CEEVENT_DATA=... python benchmarks/counting.py [dates] [groups] [calibration]

`dates` also scores jionlp and dateparser, where they are installed.
"""

import datetime
import json
import os
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from unicodedata import normalize

import numpy as np

from ceevent_core import load_model
from ceevent_core.assemble.dates import resolve
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.scores import calibration_error

DATA, CORPORA = Path(os.environ["CEEVENT_DATA"]), Path("build/corpora")
TESTS = {
    "news": CORPORA / "news-test.jsonl",
    "finance": DATA / "fewfc/test.jsonl",
    "emergency": DATA / "cec/test",
    "emergency-li2012": DATA / "cec/test",
}


def records(path):
    return list(map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()))


def sample(name):
    return [r for r in records(f"models/samples/{name}.jsonl") if r["split"] == "test"]


@cache
def cec_text(file):
    return read_corpus([DATA / file], Problems())[0].text


def ours(phrase, today):
    return (resolve(phrase, today.date()) or [None])[0]


def jionlp(phrase, today):
    from jionlp import parse_time

    with suppress(Exception):
        return next(t[:10] for t in parse_time(phrase, today)["time"] if t[0].isdigit())


def dateparser(phrase, today):
    from dateparser import parse

    return parse(phrase, ["zh"], settings={"RELATIVE_BASE": today, "PREFER_DATES_FROM": "past"})


def dates():
    """CEC's time arguments, against model-labelled dates. A month is right by any day in it."""
    labels = sample("dates")
    phrases = [normalize("NFKC", cec_text(r["file"])[r["start"] : r["end"]]) for r in labels]
    days = [datetime.datetime.fromisoformat(r["reported"]) for r in labels]
    print(f"{len(labels)} phrases, {sum(bool(r['date']) for r in labels)} of which name a date")
    for reader in [ours, *(each for each in (jionlp, dateparser) if find_spec(each.__name__))]:
        reader("昨天", days[0])
        started, found = process_time(), list(map(reader, phrases, days))
        seconds, counts = process_time() - started, Counter()
        for label, day in zip(labels, found, strict=True):
            is_right = label["date"] and str(day).startswith(label["date"].lstrip("W"))
            fault = "wrong" if label["date"] else "guessed"
            counts["null" if not day else "right" if is_right else fault] += 1
        print(f"{reader.__name__:12}{dict(counts)}, {1e6 * seconds / len(labels):.0f} µs each")


def b_cubed(documents):
    """Precision, recall and F1 over mentions, from each document's (found, true) groups."""
    precision = recall = 0
    for pairs in filter(None, documents):
        found, true = (Counter(side) for side in zip(*pairs, strict=True))
        for (ours_, theirs), shared in Counter(pairs).items():
            precision += shared**2 / found[ours_]
            recall += shared**2 / true[theirs]
    p, r = 100 * np.array([precision, recall]) / sum(map(len, documents))
    return f"{p:.1f} / {r:.1f} / {2 * p * r / (p + r):.1f}"


def groups():
    """B-cubed against model-labelled groups, on the labelled mentions that the model finds."""
    articles = {a["id"]: a["text"] for a in records(CORPORA / "articles-test.jsonl")}
    for name, key, text_of in ("news", "article", articles.get), ("emergency", "file", cec_text):
        model, documents = load_model(name), []
        for label in (label for label in sample("groups") if key in label):
            true = {start: group[0] for group in label["groups"] for start in group}
            events = model.extract(text_of(label[key]))
            documents.append([(e, true[e.start]) for e in events if e.start in true])
        print(f"{name}: {sum(map(len, documents))} mentions in {len(documents)} documents")
        for rule, group_of in {
            "group_id": lambda event: event.group_id,
            "each mention alone": lambda event: event.start,
            "one for each type": lambda event: event.type,
        }.items():
            scores = b_cubed([[(group_of(e), true) for e, true in own] for own in documents])
            count = sum(len({group_of(e) for e, _ in own}) for own in documents)
            print(f"  {rule:20}{scores}, {count} groups")
        print(f"  labelled: {sum(len({true for _, true in own}) for own in documents)} groups")


def calibration():
    """Expected calibration error of `confidence`, in ten bins."""
    for name, path in TESTS.items():
        documents = read_corpus([path], Problems())
        found = load_model(name).extract_many(d.text for d in documents)
        print(f"{name:18}{calibration_error([d.events for d in documents], found):.3f}")


if __name__ == "__main__":
    for section in (dates, groups, calibration):
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(f"\n{section.__doc__}")
            section()
