"""From chosen mentions to events, at the user's offsets, with what is derived from them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from ceevent_core.arrays import Array, overlaps, sigmoid
from ceevent_core.assemble.dates import with_dates
from ceevent_core.assemble.groups import with_groups
from ceevent_core.assemble.separate import separate
from ceevent_core.assemble.status import statuses
from ceevent_core.mentions import Arguments, Mentions, Spans
from ceevent_core.records import EventColumns
from ceevent_core.text import Parsed
from ceevent_schemas.ontology import Ontology


class Assembler:
    def __init__(self, ontology: Ontology, calibration: tuple[float, float]) -> None:
        self._overlapping = ontology.overlapping
        self._slope, self._offset = calibration
        self._types = np.array(ontology.types, object)
        self._roles = np.array(ontology.roles, object)
        self._allowed = np.array(
            [[role in roles for role in ontology.roles] for roles in ontology.events.values()], bool
        )

    def __call__(
        self,
        pieces: Iterable[tuple[Parsed, Mentions]],
        texts: Sequence[str],
        dates: Sequence[date | None] = (),
    ) -> EventColumns:
        """`pieces` cover `texts` in order. A group may span several pieces of a long document."""
        events = EventColumns.concat([self._columns(*piece, texts) for piece in pieces])
        return with_groups(with_dates(events, dates or [None] * len(texts)))

    def _columns(self, parsed: Parsed, mentions: Mentions, texts: Sequence[str]) -> EventColumns:
        mentions = mentions.select(parsed.owned[mentions.triggers.start])
        mentions = replace(mentions, arguments=self._compatible(mentions))
        if self._overlapping:
            mentions = separate(parsed, mentions)
        triggers, arguments = mentions.triggers, mentions.arguments

        def quote(spans: Spans, document: Array) -> tuple[list[str], Array, Array]:
            start, end = parsed.origin[spans.start], parsed.origin[spans.end - 1] + 1
            places = zip(document.tolist(), start.tolist(), end.tolist(), strict=True)
            return [texts[index][i:j] for index, i, j in places], start, end

        sentence = parsed.sentence[triggers.start]
        document = parsed.document[sentence]
        sentences, _, _ = quote(Spans(parsed.bounds[:-1], parsed.bounds[1:]), parsed.document)
        return EventColumns(
            document,
            self._types[triggers.type].tolist(),
            *quote(triggers, document),
            sigmoid(self._slope * triggers.log_odds + self._offset).round(4),
            np.array(sentences, object)[sentence].tolist(),
            statuses(parsed, triggers),
            [None] * len(triggers),
            [None] * len(triggers),
            np.zeros(len(triggers), np.int64),
            arguments.trigger.searchsorted(np.arange(len(triggers) + 1)),
            self._roles[arguments.role].tolist(),
            *quote(arguments, document[arguments.trigger]),
            arguments.confidence.astype(np.float64).round(4),
        )

    def _compatible(self, mentions: Mentions) -> Arguments:
        """Keeps the roles that a type allows, and the likelier of two arguments that overlap."""
        arguments = mentions.arguments
        arguments = arguments[
            self._allowed[mentions.triggers.type[arguments.trigger], arguments.role]
        ]
        apart = arguments.trigger << 32
        first, second = overlaps(apart + arguments.start, apart + arguments.end)
        loser = np.where(arguments.confidence[first] >= arguments.confidence[second], second, first)
        winner, kept = first + second - loser, np.ones(len(arguments), bool)
        clashes = np.flatnonzero(
            (arguments.role[first] == arguments.role[second]) | (not self._overlapping)
        )
        # The surest go first, so that an argument which has lost ousts no other.
        for clash in clashes[np.argsort(-arguments.confidence[winner[clashes]], kind="stable")]:
            kept[loser[clash]] &= not kept[winner[clash]]
        return arguments[kept]
