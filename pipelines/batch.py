"""The element that flows through the pipeline: many documents, as rows of the output tables."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from ceevent_pipelines.readers import Document, Reject
from ceevent_schemas.tables import REJECTS, kept_column, schema_of

BATCH_CHARACTERS = 50_000
MODEL_ERROR = "model_error"  # the reason for rejecting a document on which the model raised
_ROW_CHARACTERS = 20  # what a row costs beside its text, so that empty ones fill a batch too


class Keyed(NamedTuple):
    key: str
    record: Document | Reject


@dataclass(frozen=True, slots=True)
class Batch:
    """`events` is None until they are extracted. The stages pass `label` on untouched."""

    documents: pa.Table
    rejects: pa.Table
    events: pa.Table | None = None
    label: Any = None

    @property
    def tables(self) -> dict[str, pa.Table]:
        return {"events": self.events, "documents": self.documents, "rejects": self.rejects}

    @property
    def nbytes(self) -> int:
        return sum(rows.get_total_buffer_size() for rows in self.tables.values() if rows)


def fingerprint(record: Document | Reject, scope: str = "") -> str:
    """Equal for records that say the same, wherever they stand within `scope`."""
    if isinstance(record, Document):
        content = f"{scope}\0{record.id!r}\0{record.date}\0{record.text}"
    else:
        content = f"{scope}\0{record.reason}\0{record.raw}"
    return hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()[:32]


def weight(record: Document | Reject) -> int:
    """What a record adds to a batch, in characters."""
    if isinstance(record, Reject):
        return _ROW_CHARACTERS + len(record.raw)
    return _ROW_CHARACTERS + len(record.text) + sum(map(len, filter(None, record.kept.values())))


def to_batch(
    rows: Sequence[Keyed],
    run_id: str | None = None,
    kept_columns: Sequence[str] = (),
    default_date: datetime.date | None = None,
    label: Any = None,
) -> Batch:
    documents = [record for _, record in rows if isinstance(record, Document)]
    columns: dict[str, list[Any]] = {
        "doc_key": [key for key, record in rows if isinstance(record, Document)],
        "doc_id": [document.id for document in documents],
        "doc_date": [document.date or default_date for document in documents],
        "run_id": [run_id] * len(documents),
        "source": [document.source for document in documents],
        "line": [document.line for document in documents],
        "text": [document.text for document in documents],
    }
    for name in documents[0].kept if documents else ():
        columns[kept_column(name)] = [document.kept[name] for document in documents]
    schema = schema_of("documents", kept_columns)
    absent = [None] * len(documents)
    rejects = [
        asdict(record) | {"reject_key": key, "run_id": run_id}
        for key, record in rows
        if isinstance(record, Reject)
    ]
    return Batch(
        pa.Table.from_pydict({name: columns.get(name, absent) for name in schema.names}, schema),
        pa.Table.from_pylist(rejects, REJECTS),
        label=label,
    )
