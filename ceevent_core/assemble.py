"""From chosen mentions to events, at the user's offsets."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ceevent_core.arrays import Array, groups, overlaps, sigmoid
from ceevent_core.mentions import Arguments, Mentions, Spans
from ceevent_core.records import EventColumns
from ceevent_core.text import Parsed
from ceevent_schemas.ontology import Ontology

_ONE_BY_ONE = re.compile("分别|先后|相继|陆续")


class Assembler:
    def __init__(self, ontology: Ontology, calibration: tuple[float, float]) -> None:
        self._overlapping = ontology.overlapping
        self._slope, self._offset = calibration
        self._types = np.array(ontology.types, object)
        self._roles = np.array(ontology.roles, object)
        self._allowed = np.array(
            [[role in roles for role in ontology.roles] for roles in ontology.events.values()], bool
        )

    def __call__(self, parsed: Parsed, mentions: Mentions, texts: Sequence[str]) -> EventColumns:
        mentions = mentions.select(parsed.owned[mentions.triggers.start])
        mentions = replace(mentions, arguments=self._compatible(mentions))
        if self._overlapping:
            mentions = _separate(parsed, mentions)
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
        if self._overlapping:
            loser = loser[arguments.role[first] == arguments.role[second]]
        kept = np.ones(len(arguments), bool)
        kept[loser] = False
        return arguments[kept]


def _separate(parsed: Parsed, mentions: Mentions) -> Mentions:
    """Makes several events of one trigger, as in 甲、乙分别减持.

    Two fillers of a role are more often one event (two defendants), so it takes a word such as
    分别 in the sentence, or three roles that repeat.
    """
    triggers, arguments = mentions.triggers, mentions.arguments
    slot, first = groups(arguments.trigger, arguments.role)
    owner, size = arguments.trigger[first], np.bincount(slot)
    if not (size > 1).any():
        return mentions
    cues = [cue.start() for cue in _ONE_BY_ONE.finditer(parsed.text)]
    several = np.isin(parsed.sentence[triggers.start], parsed.sentence[cues])
    several |= np.bincount(owner, size > 1, len(triggers)) >= 3
    count = np.ones(len(triggers), np.int64)
    np.maximum.at(count, owner, size * several[owner])
    first_event = count.cumsum() - count

    is_single = count[arguments.trigger] == 1
    rows = np.flatnonzero(is_single).tolist()
    events = first_event[arguments.trigger[is_single]].tolist()
    fillers: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in np.flatnonzero(~is_single).tolist():
        fillers[arguments.trigger[row]][arguments.role[row]].append(row)
    for trigger, by_role in fillers.items():
        longest = max(by_role.values(), key=len)
        for index, anchor in enumerate(longest):
            for options in by_role.values():
                # Parallel lists pair up in order. Otherwise the nearest filler is shared.
                distances = np.abs(arguments.start[options] - arguments.start[anchor])
                rows.append(options[index if len(options) == len(longest) else distances.argmin()])
                events.append(first_event[trigger] + index)
    order = np.lexsort((rows, events))
    return Mentions(
        triggers[np.arange(len(count)).repeat(count)],
        replace(
            arguments[np.array(rows, np.int64)[order]], trigger=np.array(events, np.int64)[order]
        ),
    )
