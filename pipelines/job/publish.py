"""Turns staged files into commits on the output folder."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.compute as pc

from ceevent_pipelines.batch import MODEL_ERROR
from ceevent_pipelines.job.receipt import Receipt
from ceevent_pipelines.job.settings import digest
from ceevent_pipelines.output.folder import OutputFolder, Step
from ceevent_pipelines.output.ledger import Ledger, PartRecord
from ceevent_pipelines.output.parts import part_file, read_rows, write_rows
from ceevent_schemas.tables import TABLES, conform, schema_of

# An empty part in each table, so that a table without rows can still be read.
_SCHEMA_PART = "0-schema"


def receipt_file(part: str) -> str:
    return f"receipts/{part}.json"


def staged_receipts(folder: OutputFolder, wave: str) -> list[Receipt]:
    paths = [entry.path for entry in folder.store.files(f"{folder.staging(wave)}/receipts")]
    with ThreadPoolExecutor(8) as threads:
        return [Receipt.decode(data) for data in threads.map(folder.store.read, paths)]


def publish_wave(folder: OutputFolder, wave: str, receipts: Sequence[Receipt]) -> None:
    """Old rows leave before new ones arrive, and an event is never without its document."""
    entry, replaced = Ledger(), defaultdict[str, list[str]](list)
    made_with = PartRecord(digest(folder.ledger.settings), len(folder.ledger.kept_columns))
    for receipt in receipts:
        entry.finished.add(receipt.part)
        if "documents" in receipt.tables:
            failed = receipt.tally.rejects_by_reason[MODEL_ERROR]
            entry.parts[receipt.part] = made_with._replace(settings="") if failed else made_with
        for record in receipt.files:
            entry.add_file(record)
        for part, keys in receipt.replaces.items():
            replaced[part] += keys

    steps = [_rewrite(folder, wave, table, replaced) for table in ("events", "documents")]
    for table in ("documents", "rejects", "events"):
        written = [receipt.part for receipt in receipts if table in receipt.tables]
        emptied = [r.part for r in receipts if r.is_redo and table not in r.tables]
        steps.append(Step(_files(table, written), _files(table, emptied)))
    folder.commit(wave, entry, steps)


def publish_settings(folder: OutputFolder, wave: str, entry: Ledger) -> None:
    ledger = folder.ledger
    if (entry.settings, entry.redoing) != (ledger.settings, ledger.redoing):
        files = [part_file(table, _SCHEMA_PART) for table in TABLES]
        for table, file in zip(TABLES, files, strict=True):
            empty = schema_of(table, entry.kept_columns).empty_table()
            write_rows(f"{folder.staging(wave)}/{file}", empty)
        folder.commit(wave, entry, [Step(files)])


def add_kept_columns(folder: OutputFolder, wave: str) -> None:
    """Gives older parts the columns that --keep has added since, so each table has one schema."""
    wanted = len(folder.ledger.kept_columns)
    for name, part in list(folder.ledger.parts.items()):
        if part.kept_columns != wanted:
            steps = [_rewrite(folder, wave, table, {name: []}) for table in ("events", "documents")]
            folder.commit(wave, Ledger(parts={name: part._replace(kept_columns=wanted)}), steps)


def _rewrite(folder: OutputFolder, wave: str, table: str, leaving: dict[str, list[str]]) -> Step:
    """Stages published parts in the present schema, without the documents that are leaving."""
    moves, deletes = [], []
    for part, keys in leaving.items():
        file = part_file(table, part)
        if rows := read_rows(f"{folder.path}/{file}"):
            rows = rows.filter(pc.invert(pc.is_in(rows["doc_key"], pa.array(keys, pa.string()))))
        if rows:
            schema = schema_of(table, folder.ledger.kept_columns)
            write_rows(f"{folder.staging(wave)}/{file}", conform(rows, schema))
            moves.append(file)
        else:
            deletes.append(file)
    return Step(moves, deletes)


def _files(table: str, parts: Sequence[str]) -> list[str]:
    return [part_file(table, part) for part in parts]
