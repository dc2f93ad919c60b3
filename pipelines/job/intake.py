"""Reads files into batches, and cuts the batches into parts.

Locally the driver does this, and on a cluster each worker does for its share of the files.
"""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, count

from ceevent_core.errors import UserError
from ceevent_pipelines.batch import BATCH_CHARACTERS, Batch, Keyed, to_batch, weight
from ceevent_pipelines.job.history import History
from ceevent_pipelines.job.plan import content_digest
from ceevent_pipelines.job.receipt import FileError, Label, Receipt
from ceevent_pipelines.job.settings import Run, reading_digest
from ceevent_pipelines.output.ledger import FileRecord
from ceevent_pipelines.readers import Document, Reject, read_documents
from ceevent_pipelines.readers.records import Reason
from ceevent_pipelines.storage import store_of

_HELD_BACK_CHARACTERS = 5_000_000


class Intake:
    """`part_size` is asked for each part's size, in characters."""

    def __init__(self, run: Run, prefix: str, part_size: Callable[[], float]) -> None:
        self._run, self._part_size = run, part_size
        self._names = (f"{prefix}-{number:05}" for number in count())
        self._rows: list[Keyed] = []
        self._batch_weight = self.characters_read = self.bytes_read = 0
        self._start_part()

    def batches(self, files: Iterable[FileRecord]) -> Iterator[Batch]:
        with closing(History(self._run.output)) as history:
            for file in files:
                bytes_before = self.bytes_read
                try:
                    yield from self._read(file, history)
                except (UserError, OSError, sqlite3.OperationalError) as error:
                    message = str(error) if _source(file) in str(error) else f"{file.path}: {error}"
                    self._receipt.errors.append(FileError(message, isinstance(error, UserError)))
                self.bytes_read = bytes_before + file.size
        if self._receipt.files or self._receipt.errors:
            yield self._cut(ends_part=True)

    def _read(self, file: FileRecord, history: History) -> Iterator[Batch]:
        source, bytes_before, found = _source(file), self.bytes_read, Counter[str]()
        with store_of(file.path).open(file.path) as stream:
            progress = file._replace(digest=content_digest(stream, file.size))
            stream.seek(0)
            records = read_documents(stream, source, self._run.options, self._count_encoding)
            for row, old in history.new_rows(file, _counted(_hold_back(records), found)):
                if self._batch_weight >= BATCH_CHARACTERS:
                    self.bytes_read = bytes_before + min(stream.tell(), file.size)
                    yield self._cut(ends_part=self._room <= 0)
                if not progress.parts or progress.parts[-1][0] != self._receipt.part:
                    progress = self._note(progress, source)
                if old:
                    self._receipt.replaces.setdefault(old.part, []).append(old.doc_key)
                self._add(row)
                found["new"] += isinstance(row.record, Document)
        self._receipt.tally.totals["unchanged"] += found["documents"] - found["new"]
        failed = found[Reason.BAD_BYTES] or (found["rejects"] and not found["documents"])
        progress = progress._replace(
            read_to_end=True, failed_with=reading_digest(self._run.options) if failed else ""
        )
        if self._receipt.files and self._receipt.files[-1].identity == file.identity:
            self._receipt.files[-1] = progress
        else:  # it has no new rows
            self._receipt.files.append(progress)

    def _note(self, file: FileRecord, source: str) -> FileRecord:
        """Notes that the present part has rows of the file."""
        file = file._replace(parts=(*file.parts, (self._receipt.part, source)))
        self._receipt.files.append(file)
        return file

    def _count_encoding(self, encoding: str) -> None:
        self._receipt.tally.encodings[encoding] += 1

    def _add(self, row: Keyed) -> None:
        size = weight(row.record)
        self._rows.append(row)
        self._batch_weight += size
        self._room -= size
        self.characters_read += size

    def _cut(self, ends_part: bool) -> Batch:
        run, receipt = self._run, self._receipt
        label = Label(receipt.part, next(self._positions), receipt if ends_part else None)
        batch = to_batch(self._rows, run.id, run.kept_columns, run.options.default_date, label)
        self._rows, self._batch_weight = [], 0
        if ends_part:
            self._start_part()
        return batch

    def _start_part(self) -> None:
        self._receipt, self._positions = Receipt(next(self._names)), count()
        self._room = self._part_size()


def _source(file: FileRecord) -> str:
    """A name that is not UTF-8, as from a zip file made on Windows, shows its bytes as \\xb5."""
    return os.fsencode(file.path).decode(errors="backslashreplace")


def _hold_back(records: Iterator[Document | Reject]) -> Iterator[Document | Reject]:
    """A wrong --text-field rejects the first records before it raises; those must leave no rows."""
    head: list[Document | Reject] = []
    size = 0
    for record in records:
        head.append(record)
        size += weight(record)
        if isinstance(record, Document) or size > _HELD_BACK_CHARACTERS:
            break
    return chain(head, records)


def _counted(
    records: Iterable[Document | Reject], counts: Counter[str]
) -> Iterator[Document | Reject]:
    for record in records:
        if isinstance(record, Document):
            counts["documents"] += 1
        else:
            counts.update(["rejects", record.reason])
        yield record
