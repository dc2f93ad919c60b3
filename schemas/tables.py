"""The Arrow schemas of the three output tables. docs/output.md explains each column."""

from collections.abc import Sequence

import pyarrow as pa

_SPAN = [("start", pa.int32()), ("end", pa.int32()), ("confidence", pa.float32())]
_DOCUMENT = [
    ("doc_key", pa.string()),
    ("doc_id", pa.string()),
    ("doc_date", pa.date32()),
    ("run_id", pa.string()),
]

ARGUMENT = pa.struct([("role", pa.string()), ("text", pa.string()), *_SPAN])

EVENTS = pa.schema(
    [
        *_DOCUMENT,
        ("event_id", pa.string()),
        ("group_id", pa.string()),
        ("type", pa.string()),
        ("status", pa.string()),
        ("event_date", pa.date32()),
        ("date_precision", pa.string()),
        ("trigger", pa.string()),
        *_SPAN,
        ("sentence", pa.string()),
        ("arguments", pa.list_(ARGUMENT)),
        ("model", pa.string()),
    ]
)

DOCUMENTS = pa.schema(
    [
        *_DOCUMENT,
        ("source", pa.string()),
        ("line", pa.int64()),
        ("text", pa.string()),
        ("event_count", pa.int32()),
    ]
)

REJECTS = pa.schema(
    [
        ("reject_key", pa.string()),
        ("run_id", pa.string()),
        ("source", pa.string()),
        ("line", pa.int64()),
        ("reason", pa.string()),
        ("detail", pa.string()),
        ("raw", pa.string()),
    ]
)

TABLES = {"events": EVENTS, "documents": DOCUMENTS, "rejects": REJECTS}


def kept_column(field: str) -> str:
    """The column that carries a user's field. Names are compared as SQL does, without case."""
    name = field.strip().lower()
    return f"input_{name}" if name in EVENTS.names or name in DOCUMENTS.names else name


def schema_of(table: str, kept_columns: Sequence[str] = ()) -> pa.Schema:
    kept = [] if table == "rejects" else [(name, pa.string()) for name in kept_columns]
    return pa.schema([*TABLES[table], *kept])


def conform(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """Gives `rows` the schema's columns; those that it lacks are null."""
    columns = [
        rows[field.name] if field.name in rows.column_names else pa.nulls(len(rows), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)
