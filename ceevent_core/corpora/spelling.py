"""One spelling for each type and role, however its name was typed."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ceevent_core.corpora.labelled import Labelled
from ceevent_core.text.normalize import normalize
from ceevent_schemas.ontology import Ontology


def spellings(names: Iterable[str], known: Sequence[str] = ()) -> dict[str, str]:
    """For each name, the known spelling, or else the commonest."""
    ranked = [*known, *(name for name, _ in Counter(names).most_common())]
    best = {_plain(name): name for name in reversed(ranked)}
    return {name: name if name in known else best[_plain(name)] for name in ranked}


def respelled(documents: Sequence[Labelled], known: Ontology) -> list[Labelled]:
    """Otherwise `life.die` would be a new type beside `Life.Die`."""
    events = [event for document in documents for event in document.events]
    types = spellings((event.type for event in events), known.types)
    roles = spellings((a.role for event in events for a in event.arguments), known.roles)
    return [
        document._replace(
            events=tuple(
                event._replace(
                    type=types[event.type],
                    arguments=tuple(a._replace(role=roles[a.role]) for a in event.arguments),
                )
                for event in document.events
            )
        )
        for document in documents
    ]


def _plain(name: str) -> str:
    return normalize(name).rstrip(".。") or name
