"""Several events of one type on one trigger."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from ceevent_core.arrays import groups
from ceevent_core.mentions import Mentions
from ceevent_core.text import Parsed

_ONE_BY_ONE = re.compile("分别|先后|相继|陆续")


def separate(parsed: Parsed, mentions: Mentions) -> Mentions:
    """Makes several events of one trigger, as in 甲、乙分别减持.

    Two fillers of a role are more often one event (two defendants), so it takes a word such as
    分别 in the sentence, or three roles that repeat.
    """
    triggers, arguments = mentions.triggers, mentions.arguments
    slot, first = groups(arguments.trigger, arguments.role)
    owner, size = arguments.trigger[first], np.bincount(slot)
    if not (size > 1).any():
        return mentions
    cues, _ = parsed.matches(_ONE_BY_ONE, parsed.sentence[triggers.start[owner[size > 1]]])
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
