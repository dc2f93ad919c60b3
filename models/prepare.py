"""Joins the stand-off labels with the news articles, and writes the corpora to build/corpora.

A label names an article, the offsets of a sentence in it, and a hash of that sentence without its
white space. Event offsets count in that same sentence. Labels with their own `text` pass through.
"""

import gzip
import json
import os
from hashlib import sha256
from pathlib import Path

LABELS = Path(__file__).with_name("labels")
OUTPUT = Path("build/corpora")


def split_of(article_id):
    """Articles are split once, by id, for every model. Only `train` ones are ever trained on."""
    bucket = int(sha256(article_id.encode()).hexdigest(), 16) % 10
    return ["unseen", "test", "dev"][bucket] if bucket < 3 else "train"


def read_articles():
    for path in sorted(Path(os.environ["CEEVENT_DATA"], "news").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def with_text(label, texts):
    if "text" in label:
        return label
    text = "".join(texts[label["article"]][label["start"] : label["end"]].split())
    if not sha256(text.encode()).hexdigest().startswith(label["sha256"]):
        raise SystemExit(f"{label['article']} at {label['start']} is not the labelled sentence")
    return {"id": f"{label['article']}:{label['start']}", "text": text, "events": label["events"]}


def write(name, records):
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (OUTPUT / name).write_text("".join(lines), encoding="utf-8")


def main():
    OUTPUT.mkdir(parents=True, exist_ok=True)
    articles = list(read_articles())
    for split in ("train", "test", "unseen"):
        write(f"articles-{split}.jsonl", (a for a in articles if split_of(a["id"]) == split))
    texts = {article["id"]: article["text"] for article in articles}
    for path in LABELS.glob("*.jsonl"):
        labels = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        write(path.name, (with_text(label, texts) for label in labels))


if __name__ == "__main__":
    main()
