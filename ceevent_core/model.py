"""A trained recipe, and the stages that every text goes through."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from ceevent_core import ilp
from ceevent_core.assemble import Assembler
from ceevent_core.batch import Batch
from ceevent_core.evidence import Evidence
from ceevent_core.mentions import Arguments, Choices, Mentions
from ceevent_core.parts import RoleScorer, part_class
from ceevent_core.records import Event, EventColumns
from ceevent_core.store import Manifest, check_files, find_model
from ceevent_core.text import Parsed, parse

BATCH = 30_000  # characters


def load_model(name_or_path: str | Path) -> "Model":
    """A bundled model by its name, or the model in a folder.

    >>> [event.trigger for event in load_model("emergency").extract("汶川发生地震。")]
    ['地震']
    """
    folder = find_model(name_or_path)
    manifest = Manifest.read(folder)
    check_files(folder, manifest)
    return Model(folder, manifest)


class Model:
    """Safe to share among threads. A text's events do not depend on the texts beside it."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.id, self.recipe, self.ontology = manifest.id, manifest.recipe, manifest.ontology
        self.parts = {name: part_class(name)(folder, self.ontology) for name in self.recipe.parts}
        self.assemble = Assembler(self.ontology, self.recipe.calibration)

    def extract(self, text: str) -> list[Event]:
        """The events of `text`, by position. Empty and non-Chinese text has none."""
        return self.extract_columns([text]).by_document(1)[0]

    def extract_many(self, texts: Iterable[str]) -> Iterator[list[Event]]:
        """One list for each text, in order. Reads `texts` lazily, a batch at a time."""
        if isinstance(texts, str):
            raise TypeError("extract_many takes several texts; for one, call extract")
        return (
            events
            for batch in _batches(texts)
            for events in self.extract_columns(batch).by_document(len(batch))
        )

    def extract_columns(self, texts: Sequence[str]) -> EventColumns:
        return EventColumns.concat(
            [
                self.assemble(piece, self.solve(piece, self.score(piece)), texts)
                for piece in parse(texts).split(2 * BATCH)
            ]
        )

    def score(self, parsed: Parsed) -> Mentions:
        return self.score_batch(Batch(parsed))

    def score_batch(self, batch: Batch) -> Mentions:
        if not len(batch.parsed):
            return Mentions(Choices(*np.zeros((5, 0), np.int64)), Arguments.none())
        evidence = Evidence.gather(batch, self.recipe, self.parts)
        choices, possible = evidence.weigh(self.recipe, len(self.ontology.types))
        if not (possible.any() and self.ontology.roles):
            return Mentions(choices, Arguments.none())
        roles: RoleScorer = self.parts[self.recipe.roles]
        arguments = roles.arguments(batch, choices[possible], self.recipe.argument_floor)
        owner = np.flatnonzero(possible)[arguments.trigger]
        return Mentions(choices, replace(arguments, trigger=owner))

    def solve(self, parsed: Parsed, mentions: Mentions) -> Mentions:
        mentions = mentions.supported(self.recipe.argument_weight)
        choices = cast(Choices, mentions.triggers)
        setting = ilp.Setting(parsed, choices, self.ontology, self.manifest.implied)
        return mentions.select(ilp.choose(setting, self.recipe.constraints))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
