"""A model's scores with and without joint inference.

python benchmarks/joint.py MODEL CORPUS
"""

import sys
from dataclasses import replace

from ceevent_core import load_model
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.scores import Scores
from ceevent_core.text import parse


def main():
    model, documents = load_model(sys.argv[1]), read_corpus(sys.argv[2:], Problems())
    texts = [document.text for document in documents]
    parsed = parse(texts)
    mentions = model.score(parsed)
    joint = model.solve(parsed, mentions)
    model.recipe = replace(model.recipe, constraints={}, argument_weight=0)
    for name, chosen in {
        "every pair on its own": mentions.select(mentions.triggers.log_odds >= 0),
        "C2 and no overlaps": model.solve(parsed, mentions),
        "with what dev chose": joint,
    }.items():
        events = model.assemble([(parsed, chosen)], texts).by_document(len(texts))
        scores = Scores([document.events for document in documents], events)
        print(f"{name:28}", *(f"{m} {scores[m].f1:.1f} " for m in ("TI", "TC", "AC")))


if __name__ == "__main__":
    main()
