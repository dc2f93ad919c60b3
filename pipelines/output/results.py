"""Reads an output folder back, one part at a time, so that memory does not grow with it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ceevent_core.errors import UserError
from ceevent_core.store import bundled_models
from ceevent_pipelines.models import ModelRef
from ceevent_pipelines.output.folder import OutputFolder, is_output
from ceevent_pipelines.output.ledger import Ledger
from ceevent_pipelines.output.parts import part_file, read_rows
from ceevent_pipelines.selection import Selection
from ceevent_pipelines.storage import absolute, store_of

Row = dict[str, Any]


class Results:
    def __init__(self, folder: str, selection: Selection) -> None:
        self.folder = absolute(folder)
        if not is_output(self.folder):
            raise UserError(f"{folder} is not a folder that `ceevent extract --output` wrote")
        self.selection = selection.among(self._types()) if selection.types else selection

    def _types(self) -> list[str]:
        """Those in the table, and its bundled model's, of which a rare one may have no row yet."""
        name = (self._ledger().settings or {}).get("model", "").partition("@")[0]
        types = set(ModelRef.find(name).types if name in bundled_models() else ())
        for _, rows in self.parts("events", ["type"]):
            types.update(rows["type"].unique().to_pylist())
        return sorted(types)

    def _ledger(self) -> Ledger:
        (folder := OutputFolder(self.folder)).load()
        return folder.ledger

    def may_be_narrowed(self) -> bool:
        """Whether a run may have left events out. Only the last run's settings are known."""
        ledger = self._ledger()
        is_mixed = len({part.settings for part in ledger.parts.values()}) > 1
        return is_mixed or any(map((ledger.settings or {}).get, ["types", "min-confidence"]))

    def parts(
        self, table: str, columns: Sequence[str] | None = None
    ) -> Iterator[tuple[str, pa.Table]]:
        """Each part's name and rows. A document and its events are in parts of one name."""
        for entry in store_of(self.folder).files(f"{self.folder}/{table}"):
            name = entry.path.rpartition("/")[2]
            if name.endswith(".parquet") and (rows := read_rows(entry.path, columns)) is not None:
                yield name.removesuffix(".parquet"), rows

    def events(self, *columns: str) -> Iterator[tuple[str, pa.Table]]:
        """The selected events, with their type, their confidence and these columns, or with all."""
        wanted = ["type", "confidence", *columns] if columns else None
        for part, rows in self.parts("events", wanted):
            yield part, self.selection.rows(rows)

    def documents(self, part_of: Mapping[str, str]) -> list[Row]:
        """The documents with these keys, in this order, each with all of its `events`."""
        keys_in = defaultdict(list)
        found: dict[str, Row] = {}
        for key, part in part_of.items():
            keys_in[part].append(key)
        for part, keys in keys_in.items():
            for document in self._with_keys("documents", part, keys):
                found[document["doc_key"]] = document | {"events": []}
            for event in self._with_keys("events", part, keys):
                if event["doc_key"] in found:
                    found[event["doc_key"]]["events"].append(event)
        return [found[key] for key in part_of if key in found]

    def _with_keys(self, table: str, part: str, keys: list[str]) -> list[Row]:
        rows = read_rows(f"{self.folder}/{part_file(table, part)}")
        return rows.filter(pc.field("doc_key").isin(keys)).to_pylist() if rows else []
