"""What `train --from finance` learns and forgets, given 300 sentences with new types of disaster.

    CEEVENT_DATA=... python benchmarks/improving.py [dev|test]

The argument names FewFC's split. models/prepare.py writes the sentences.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

from ceevent_core import load_model
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.trial import Trial
from ceevent_pipelines.cli import main as ceevent

SENTENCES = 300


def disasters():
    with Path("build/corpora/news-train.jsonl").open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if events := [e for e in record["events"] if e["type"].startswith("Disaster.")]:
                yield json.dumps({**record, "events": events})


def report(name, model, corpus):
    documents = read_corpus([corpus], Problems())
    scores = Trial(documents).scores(load_model(model))
    figures = (f"{measure} {scores[measure].f1:.1f} " for measure in ("TI", "TC", "AC"))
    print(f"{name:14}", *figures, f"on {len(documents)} sentences")


def main(split="test"):
    fewfc = Path(os.environ["CEEVENT_DATA"], f"fewfc/{split}.jsonl")
    lines = list(disasters())
    random.Random(0).shuffle(lines)
    with tempfile.TemporaryDirectory() as folder:
        given, others, model = (Path(folder, name) for name in ("a.jsonl", "b.jsonl", "model"))
        given.write_text("\n".join(lines[:SENTENCES]))
        others.write_text("\n".join(lines[SENTENCES:]))
        ceevent(["train", str(given), "--from", "finance", "--output", str(model)])
        report("new types", model, others)
        report("FewFC, before", "finance", fewfc)
        report("FewFC, after", model, fewfc)


if __name__ == "__main__":
    main(*sys.argv[1:])
