"""Prints 200 events that a model finds in unseen articles, for a reader to judge as real or not.

python models/sample_events.py MODEL
"""

import json
import random
import sys

from prepare import OUTPUT

from ceevent_core import load_model

SAMPLE = 200
CONTEXT = 70


def main():
    with (OUTPUT / "articles-unseen.jsonl").open(encoding="utf-8") as lines:
        articles = list(map(json.loads, lines))
    found = load_model(sys.argv[1]).extract_many(article["text"] for article in articles)
    events = [(a, event) for a, own in zip(articles, found, strict=True) for event in own]
    print(f"{len(events)} events in {len(articles)} articles", file=sys.stderr)
    for article, event in random.Random(0).sample(events, min(SAMPLE, len(events))):
        text = article["text"]
        before, after = text[: event.start][-CONTEXT:], text[event.end :][:CONTEXT]
        context = "".join(f"{before}【{event.trigger}】{after}".split())
        print(article["id"], event.start, event.type, context, sep="\t")


if __name__ == "__main__":
    main()
