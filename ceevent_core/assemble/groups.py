"""Joins the mentions of one happening within a document.

A mention joins the latest group of its type and status with which no role is in conflict.
"""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ceevent_core.assemble.dates import is_time
from ceevent_core.records import EventColumns

# An article tells of many journeys and meetings, so these must also share an argument.
RECURRING = ("Movement.", "Contact.", "Transaction.", "Conflict.", "Personnel.", "Business.")
# CEC's types say too little, so these must also share a character of the trigger.
BROAD = {"emergency", "movement", "statement", "action", "operation", "stateChange", "perception"}
LOOK_BACK = 8  # groups; it keeps a long document's time in proportion
_PIECES = re.compile(r"[\d.一二两三四五六七八九十]+[年月日号]?|\S")

Fillers = dict[str, str]  # role -> the text of all its fillers


def with_groups(events: EventColumns) -> EventColumns:
    """A group takes the number that its first mention has in the document."""
    offsets, starts = events.argument_offsets.tolist(), events.start.tolist()
    roles, texts, days = events.argument_role, events.argument_text, events.event_date
    leader = list(range(len(events)))
    known: dict[int, Fillers] = {}

    def fillers(row: int) -> Fillers:
        if row not in known:
            own = known[row] = {}
            for at in range(offsets[row], offsets[row + 1]):
                own[roles[at]] = f"{own.get(roles[at], '')} {texts[at]}"
        return known[row]

    def joins(row: int, first: int) -> bool:
        own, other = fillers(row), fillers(first)
        shared = own.keys() & other.keys()
        same_day = days[row] is not None and days[row] == days[first]
        if starts[row] == starts[first] or (not shared and events.type[row].startswith(RECURRING)):
            return False
        return all((same_day and is_time(r)) or _alike(own[r], other[r]) for r in shared)

    bounds = np.unique(events.document, return_index=True)[1].tolist()
    for begin, end in pairwise([*bounds, len(events)]):
        leaders: dict[tuple[str, str, str], list[int]] = {}
        for row in range(begin, end):
            type_, status = events.type[row], events.status[row]
            keys = [(type_, status, c) for c in (events.trigger[row] if type_ in BROAD else "*")]
            earlier = [first for key in keys for first in leaders.get(key, ())[-LOOK_BACK:]]
            for first in sorted(earlier, reverse=True):
                if joins(row, first):
                    leader[row], known[first] = first, fillers(row) | fillers(first)
                    break
            else:
                for key in keys:
                    leaders.setdefault(key, []).append(row)
    first_in_document = events.document.searchsorted(events.document)
    return replace(events, group_id=np.array(leader, np.int64) - first_in_document)


def _alike(one: str, other: str) -> bool:
    """四川汶川 is like 四川省汶川县, but 3月8日 is not like 3月18日, nor 1月2日 like 2月1日."""
    ours, theirs = set(_PIECES.findall(one)), set(_PIECES.findall(other))
    return ours <= theirs or theirs <= ours
