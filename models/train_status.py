"""Trains the weights that give every model's events their status, and scores them.

python models/train_status.py           trains, and scores on dev
python models/train_status.py test      only scores, on the test split
"""

import sys

import numpy as np
from status_data import cec, examples, f1, finance, news, written

from ceevent_core.assemble.status import STATUSES, WEIGHTS, describe, statuses
from ceevent_core.linear import Linear


def train():
    parts = []
    for source in (news, finance, written, cec):
        parsed, triggers = examples(source("train"))
        cued, features = describe(parsed, triggers)
        labels = triggers.type[cued]
        # CEC's unmarked events hold the possible ones too, so they count for little.
        parts.append((features.T, labels, np.where(labels, 1.5, 0.3 if source is cec else 1)))
    features, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    Linear.fit(
        WEIGHTS, features.T, labels, len(STATUSES), strength=0.4, min_count=2, weights=weights
    )


def score(split):
    """F1 on the labelled triggers, with each class's count."""
    for name, labelled, classes in [
        ("news and finance", news(split) + finance(split), STATUSES[1:]),
        ("news", news(split), STATUSES[1:]),
        ("finance", finance(split), STATUSES[1:]),
        ("CEC's polarity", cec(split), ["negated"]),
    ]:
        parsed, triggers = examples(labelled)
        gold, found = triggers.type, statuses(parsed, triggers)
        cells = (
            f"{c} {f1(gold, found, c):.1f} ({sum(gold == STATUSES.index(c))})" for c in classes
        )
        print(f"{name:18}", *cells, f"of {len(gold)}", sep="  ")


if __name__ == "__main__":
    if not sys.argv[1:]:
        train()
    score(sys.argv[1] if sys.argv[1:] else "dev")
