"""Documents to correct, in doccano's format."""

import heapq
from collections.abc import Iterator, Sequence

import pyarrow.compute as pc

from ceevent_core.corpora.doccano import to_record
from ceevent_core.errors import UserError
from ceevent_pipelines.output.results import Results, Row


def least_certain(results: Results, count: int) -> dict[str, str]:
    """The key and part of the documents whose selected events have the lowest mean confidence."""

    def candidates() -> Iterator[tuple[float, str, str]]:
        for part, events in results.events("doc_key"):
            means = events.group_by("doc_key").aggregate([("confidence", "mean")])
            order = [("confidence_mean", "ascending"), ("doc_key", "ascending")]
            for row in means.sort_by(order)[:count].to_pylist():
                yield row["confidence_mean"], row["doc_key"], part

    return {key: part for _, key, part in heapq.nsmallest(count, candidates())}


def named(results: Results, names: Sequence[str]) -> dict[str, str]:
    """The key and part of every document whose `doc_id` or `doc_key` is among `names`."""
    is_named = pc.field("doc_id").isin(names) | pc.field("doc_key").isin(names)
    part_of, met = {}, set()
    for part, documents in results.parts("documents", ["doc_key", "doc_id"]):
        for row in documents.filter(is_named).to_pylist():
            part_of[row["doc_key"]] = part
            met |= set(row.values())
    if missing := [name for name in names if name not in met]:
        raise UserError(f"{results.folder} has no document with the id or key {missing[0]!r}")
    return part_of


def doccano_records(results: Results, part_of: dict[str, str]) -> Iterator[Row]:
    """With every event, selected or not: one that is left out would be trained as no event."""
    for document in results.documents(part_of):
        yield to_record(document["text"], document["events"]) | {
            name: document[name] for name in ("doc_key", "doc_id")
        }
