"""A trained recipe, and the stages that every text goes through."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import cast

import numpy as np

from ceevent_core import DEFAULT_MODEL, ilp
from ceevent_core.assemble import Assembler
from ceevent_core.batch import Batch
from ceevent_core.evidence import Evidence
from ceevent_core.mentions import Arguments, Choices, Mentions
from ceevent_core.parts import RoleScorer, part_class
from ceevent_core.records import Event, EventColumns
from ceevent_core.store import Manifest, check_files, find_model
from ceevent_core.text import Parsed, parse

BATCH = 30_000  # characters

Day = datetime.date | None


def load_model(name_or_path: str | Path = DEFAULT_MODEL) -> "Model":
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

    def extract(self, text: str, date: Day = None) -> list[Event]:
        """The events of `text`, by position. Empty and non-Chinese text has none.

        `date` is the text's own, from which 昨天 and 3月8日 are resolved.
        """
        return self.extract_columns([text], [_day(date)]).by_document(1)[0]

    def extract_many(
        self, texts: Iterable[str], dates: Iterable[Day] | None = None
    ) -> Iterator[list[Event]]:
        """One list for each text, in order. Reads `texts` lazily, a batch at a time."""
        if isinstance(texts, str):
            raise TypeError("extract_many takes several texts; for one, call extract")
        days = repeat(None) if dates is None else map(_day, dates)
        return (
            events
            for batch, own_days in _batches(zip(texts, days, strict=dates is not None))
            for events in self.extract_columns(batch, own_days).by_document(len(batch))
        )

    def extract_columns(self, texts: Sequence[str], dates: Sequence[Day] = ()) -> EventColumns:
        pieces = parse(texts).split(2 * BATCH)
        return self.assemble(((p, self.solve(p, self.score(p))) for p in pieces), texts, dates)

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


def _day(date: Day) -> Day:
    """Takes a datetime too, and pandas' NaT, which differs from itself."""
    if date is None or date != date:
        return None
    if not isinstance(date, datetime.date):
        raise TypeError(f"a text's date is a datetime.date or None, not {date!r}")
    return datetime.date(date.year, date.month, date.day)


def _batches(dated: Iterable[tuple[str, Day]]) -> Iterator[tuple[list[str], list[Day]]]:
    texts, days, size = [], [], 0
    for text, day in dated:
        texts.append(text)
        days.append(day)
        size += len(text) + 1
        if size >= BATCH:
            yield texts, days
            texts, days, size = [], [], 0
    if texts:
        yield texts, days
