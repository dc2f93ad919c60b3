"""Gives records their keys, and tells the new ones in a file from those already in the tables."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ceevent_pipelines.batch import Keyed, fingerprint
from ceevent_pipelines.output.ledger import FileRecord
from ceevent_pipelines.output.parts import part_file, read_rows
from ceevent_pipelines.readers import Document, Reject

_TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -8000;
    CREATE TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE repeats (key TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
    CREATE TABLE known (key TEXT UNIQUE, id TEXT, part TEXT);
    CREATE INDEX known_ids ON known (id);
    CREATE TABLE returned (row BLOB);
"""


class OldRow(NamedTuple):
    part: str
    doc_key: str


class History:
    """Works in a temporary database, so that a file of any size takes little memory."""

    def __init__(self, output: str) -> None:
        self._output = output
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_TABLES)
        self._keys_in = lru_cache(maxsize=4)(self._read_keys)  # neighbouring files share parts

    def close(self) -> None:
        self._database.close()

    def new_rows(
        self, file: FileRecord, records: Iterable[Document | Reject]
    ) -> Iterator[tuple[Keyed, OldRow | None]]:
        """Yields the rows that the tables lack, each with the document that it replaces."""
        run = self._database.execute
        self._start(file)
        for record in records:
            row = Keyed(self._key(record, file.identity), record)
            if not file.parts:
                yield row, None
            elif run("DELETE FROM known WHERE key = ?", [row.key]).rowcount:
                continue
            elif isinstance(record, Document) and self._last_with_id(record.id):
                # Ids may repeat: only the file's end shows whether the old document has gone.
                run("INSERT INTO returned VALUES (?)", [pickle.dumps(row)])
            else:
                yield row, None
        for (spooled,) in run("SELECT row FROM returned ORDER BY rowid"):
            row = pickle.loads(spooled)
            if old := self._last_with_id(row.record.id):
                run("DELETE FROM known WHERE key = ?", [old.doc_key])
            yield row, old

    def _start(self, file: FileRecord) -> None:
        for table in ("seen", "repeats", "known", "returned"):
            self._database.execute(f"DELETE FROM {table}")
        for part, source in file.parts:
            rows = ((key, id_, part) for key, id_ in self._keys_in(part).get(source, ()))
            self._database.executemany("INSERT OR IGNORE INTO known VALUES (?, ?, ?)", rows)

    def _key(self, record: Document | Reject, identity: str) -> str:
        """Identical records are numbered, so that each keeps its row."""
        key, run = fingerprint(record, identity), self._database.execute
        if run("INSERT OR IGNORE INTO seen VALUES (?)", [key]).rowcount:
            return key
        [(count,)] = run(
            "INSERT INTO repeats VALUES (?, 2) "
            "ON CONFLICT (key) DO UPDATE SET count = count + 1 RETURNING count",
            [key],
        )
        return fingerprint(record, f"{identity}/{count}")

    def _last_with_id(self, doc_id: str | None) -> OldRow | None:
        query = "SELECT part, key FROM known WHERE id = ? ORDER BY rowid DESC LIMIT 1"
        found = self._database.execute(query, [doc_id]).fetchone()
        return OldRow(*found) if found else None

    def _read_keys(self, part: str) -> dict[str, list[tuple[str, str | None]]]:
        """The keys and ids in a part, by source."""
        keys: dict[str, list[tuple[str, str | None]]] = {}
        for table, columns in (("documents", ["doc_key", "doc_id"]), ("rejects", ["reject_key"])):
            rows = read_rows(f"{self._output}/{part_file(table, part)}", ["source", *columns])
            for row in rows.to_pylist() if rows else ():
                keys.setdefault(row["source"], []).append((row[columns[0]], row.get("doc_id")))
        return keys
