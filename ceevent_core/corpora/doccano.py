"""doccano's JSON Lines with relations, in both directions.

A trigger is an entity labelled with its type. An argument is an entity labelled `argument`, to
which the trigger has a relation named after the role. doccano counts UTF-16 units, so an emoji
has length two there.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ceevent_core.corpora.labelled import Labelled
from ceevent_core.errors import UserError
from ceevent_core.records import Argument, Event

ARGUMENT = "argument"
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def to_record(text: str, events: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """`events` are rows of the output table."""
    astral = [found.start() for found in _ASTRAL.finditer(text)]
    entities: dict[tuple[str, int, int], int] = {}
    relations: dict[tuple[int, int, str], None] = {}

    def entity(label: str, span: dict[str, Any]) -> int:
        start, end = (span[edge] + bisect_left(astral, span[edge]) for edge in ("start", "end"))
        return entities.setdefault((label, start, end), len(entities))

    for event in events:
        trigger = entity(event["type"], event)
        for argument in event["arguments"]:
            relations[trigger, entity(ARGUMENT, argument), argument["role"]] = None
    return {
        "text": text,
        "entities": [
            {"id": id_, "label": label, "start_offset": start, "end_offset": end}
            for (label, start, end), id_ in entities.items()
        ],
        "relations": [
            {"id": id_, "from_id": source, "to_id": target, "type": role}
            for id_, (source, target, role) in enumerate(relations)
        ],
    }


def from_record(place: str, record: dict[str, Any]) -> Labelled:
    text = record["text"]
    astral = [found.start() + count for count, found in enumerate(_ASTRAL.finditer(text))]
    entities, roles = {}, defaultdict(list)
    for entity in record["entities"]:
        units = int(entity["start_offset"]), int(entity["end_offset"])
        start, end = (unit - bisect_left(astral, unit) for unit in units)
        entities[entity["id"]] = Argument(entity["label"].strip(), text[start:end], start, end)

    fillers = {id_ for id_, entity in entities.items() if entity.role.lower() == ARGUMENT}
    for relation in record.get("relations") or ():
        source, target = relation["from_id"], relation["to_id"]
        if source in fillers:  # drawn from the argument to its trigger
            source, target = target, source
        if source in fillers or not {source, target} <= entities.keys():
            raise UserError(
                f"{place}: the relation {relation['type']!r} from entity {relation['from_id']} to "
                f"{relation['to_id']} does not join a trigger and an argument of this record"
            )
        roles[source].append((relation["type"].strip(), target))
    targets = {target for own in roles.values() for _, target in own}
    if loose := [entities[id_] for id_ in fillers - targets]:
        raise UserError(
            f"{place}: the argument {loose[0].text!r} at {loose[0].start} has no relation to a "
            "trigger; draw one, or delete the span"
        )
    fillers = fillers or targets - roles.keys()  # a project of one's own may name them otherwise
    events = tuple(
        Event(*entity[:4], arguments=tuple(entities[i]._replace(role=r) for r, i in roles[id_]))
        for id_, entity in entities.items()
        if id_ not in fillers
    )
    return Labelled(place, text, events)
