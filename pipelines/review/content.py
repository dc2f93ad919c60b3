"""What the page shows: counts of every event, and a sample of the documents and of the rejects."""

import datetime
import heapq
from collections import Counter, defaultdict
from itertools import zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ceevent_pipelines.output.results import Results, Row

PASSAGE = 3000  # the most characters shown of one document
MOST_DAYS = 400  # beyond which the plot goes by month
REJECTS_PER_REASON, RAW = 50, 300
NO_EVENTS = ""  # documents without events are sampled like a type, since misses show there

# A document's key is a digest, so the least keys are a fair sample, and the same on every run.
Pick = tuple[str, str, int]  # the key, the part, and where the event that was picked starts


def gather(results: Results, most_documents: int, contains: str = "") -> dict[str, Any]:
    mentions: Counter[tuple[str, str, datetime.date | None]] = Counter()
    groups = mentions.copy()
    picks: dict[str, list[Pick]] = defaultdict(list)
    columns = ["doc_key", "doc_date", "status", "group_id", "start"]
    for part, events in results.events(*columns, *["sentence"] * bool(contains)):
        if contains:
            events = events.filter(pc.match_substring(events["sentence"], contains))
        for *cell, count, distinct in _aggregated(
            events,
            ["type", "status", "doc_date"],
            [("group_id", "count"), ("group_id", "count_distinct")],
        ):
            mentions[tuple(cell)] += count
            groups[tuple(cell)] += distinct
        for type_, key, start in _aggregated(events, ["type", "doc_key"], [("start", "min")]):
            picks[type_].append((key, part, start))
        picks |= {type_: heapq.nsmallest(most_documents, own) for type_, own in picks.items()}

    filters = _filters(results, contains)
    document_count = 0
    for part, documents in results.parts("documents", ["doc_key", "event_count"]):
        document_count += len(documents)
        if not filters:
            keys = documents.filter(pc.field("event_count") == 0)["doc_key"].to_pylist()
            own = picks[NO_EVENTS] + [(key, part, 0) for key in keys]
            picks[NO_EVENTS] = heapq.nsmallest(most_documents, own)

    return {
        "folder": results.folder.rpartition("/")[2].encode(errors="replace").decode(),
        "filters": filters,
        "document_count": document_count,
        **_counts(mentions, groups),
        "documents": [
            _passage(results, *picked, contains)
            for picked in _sample(results, picks, most_documents)
        ],
        **_rejects(results),
    }


def _aggregated(rows: pa.Table, keys: list[str], sums: list[tuple[str, str]]) -> list[tuple]:
    table = rows.group_by(keys).aggregate(sums).select([*keys, *map("_".join, sums)])
    return list(zip(*table.to_pydict().values(), strict=True))


def _filters(results: Results, contains: str) -> list[str]:
    types, least = results.selection.types, results.selection.min_confidence
    named = {"types": ", ".join(types), "confidence from": least, "sentences with": contains}
    return [f"{name} {value}" for name, value in named.items() if value]


def _counts(mentions: Counter, groups: Counter) -> dict[str, Any]:
    days = {day for _, _, day in mentions if day}
    length = 10 if not days or (max(days) - min(days)).days <= MOST_DAYS else 7
    cells: dict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0, 0])
    for (type_, status, day), count in mentions.items():
        cell = cells[type_, status, str(day or "")[:length]]
        cell[0] += count
        cell[1] += groups[type_, status, day]
    return {
        "period": "day" if length == 10 else "month",
        "counts": sorted([*cell, *counts] for cell, counts in cells.items()),
    }


def _sample(results: Results, picks: dict[str, list[Pick]], size: int) -> list[tuple[Row, int]]:
    """The types take turns, so that rare ones are seen too."""
    chosen: dict[str, Pick] = {}
    for turn in zip_longest(*(picks[type_] for type_ in sorted(picks, reverse=True))):
        for pick in filter(None, turn):
            if len(chosen) < size:
                chosen.setdefault(pick[0], pick)
    documents = results.documents({key: part for key, part, _ in chosen.values()})
    return [(document, chosen[document["doc_key"]][2]) for document in documents]


def _passage(results: Results, document: Row, around: int, contains: str) -> Row:
    text, events = document["text"], [e for e in document["events"] if contains in e["sentence"]]
    start = max(0, min(around - PASSAGE // 4, len(text) - PASSAGE))
    wanted = results.selection.mask(*([e[name] for e in events] for name in ("type", "confidence")))

    def span(row: Row) -> list[int]:
        return [row["start"] - start, row["end"] - start]

    return {
        "id": (document["doc_id"] or document["doc_key"])[:RAW],
        "date": document["doc_date"],
        "source": f"{document['source']}:{document['line']}",
        "offset": start,
        "length": len(text),
        "text": text[start : start + PASSAGE],
        "events": [
            {
                "type": event["type"],
                "status": event["status"],
                "confidence": round(event["confidence"], 4),
                "when": [event["event_date"], event["date_precision"]],
                "group": event["group_id"].rpartition("-")[2],
                "span": span(event),
                "arguments": [[a["role"], a["text"], *span(a)] for a in event["arguments"]],
            }
            for event, is_wanted in zip(events, wanted, strict=True)
            if is_wanted and start <= event["start"] and event["end"] <= start + PASSAGE
        ],
    }


def _rejects(results: Results) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    shown = []
    for _, rejects in results.parts("rejects"):
        for reason, count in _aggregated(rejects, ["reason"], [("reason", "count")]):
            room = max(0, REJECTS_PER_REASON - counts[reason])
            shown += [
                [f"{r['source']}:{r['line']}", reason, r["detail"][:RAW], r["raw"][:RAW]]
                for r in rejects.filter(pc.field("reason") == reason)[:room].to_pylist()
            ]
            counts[reason] += count
    return {"reject_counts": counts.most_common(), "rejects": shown}
