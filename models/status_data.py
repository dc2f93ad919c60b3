"""Triggers with a status label, from every corpus that has them. Run models/prepare.py first."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
from prepare import OUTPUT

from ceevent_core.assemble.status import STATUSES
from ceevent_core.corpora import Labelled, Problems, read_corpus
from ceevent_core.records import Event
from ceevent_core.training.examples import align
from ceevent_schemas.ontology import Ontology

DATA = Path(os.environ["CEEVENT_DATA"])
SAMPLES = Path(__file__).with_name("samples")


def records(path, split=None):
    found = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [record for record in found if record.get("split") == split]


def news(split):
    names = [split, *["written", "status"] * (split == "train")]
    return [
        (r["text"], [(e["start"], e["end"], e.get("status", "actual")) for e in r["events"]])
        for name in names
        for r in records(OUTPUT / f"news-{name}.jsonl")
    ]


def finance(split):
    sentences = cache(lambda file: [record["content"] for record in records(DATA / file)])
    labels = records(SAMPLES / "status-fewfc.jsonl", split)
    return [(sentences(r["file"])[r["line"] - 1], r["triggers"]) for r in labels]


def written(split):
    return [(r["text"], r["triggers"]) for r in records(SAMPLES / "status-written.jsonl", split)]


def cec(split):
    """People's labels, which tell only the negated events from the rest."""
    folders = [DATA / "cec" / split, *[DATA / "ceec"] * (split == "train")]
    documents = read_corpus(folders, Problems())
    return [(d.text, [(e.start, e.end, e.status) for e in d.events]) for d in documents]


def examples(labelled):
    """The parsed text, and its triggers with the number of their status as their type."""
    documents = [
        Labelled("", text, tuple(Event(status, "", start, end) for start, end, status in triggers))
        for text, triggers in labelled
    ]
    aligned = align(documents, Ontology("", {status: [] for status in STATUSES}), Problems())
    return aligned.parsed, aligned.labels.triggers


def f1(gold, found, status):
    gold, found = gold == STATUSES.index(status), np.asarray(found) == status
    return 200 * np.sum(gold & found) / max(1, gold.sum() + found.sum())
