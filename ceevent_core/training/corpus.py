"""What training works out from the labels before any part learns: the ontology and the dev set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from ceevent_core.corpora.labelled import Labelled
from ceevent_core.errors import UserError
from ceevent_schemas.ontology import Ontology, shipped_ontology

FEWEST_DOCUMENTS, FEWEST_EVENTS = 10, 20
DEV_EVERY = 8
IMPLICATION = 0.7  # the paper's threshold for C5


def check_size(documents: Sequence[Labelled]) -> None:
    holding = sum(bool(document.events) for document in documents)
    events = sum(len(document.events) for document in documents)
    if holding < FEWEST_DOCUMENTS or events < FEWEST_EVENTS:
        raise UserError(
            f"the corpus is too small to train on: it has {events} events in {holding} documents, "
            f"and needs at least {FEWEST_EVENTS} in {FEWEST_DOCUMENTS}"
        )


def set_aside(documents: Sequence[Labelled], seed: int) -> tuple[list[Labelled], list[Labelled]]:
    """`(train, dev)`. Dev gets its share of the documents with events, and of those without."""
    order = np.random.default_rng(seed).permutation(len(documents)).tolist()
    order.sort(key=lambda index: not documents[index].events)
    dev = set(order[::DEV_EVERY])
    return (
        [document for index, document in enumerate(documents) if index not in dev],
        [document for index, document in enumerate(documents) if index in dev],
    )


def ontology_of(documents: Sequence[Labelled], base: Ontology | None = None) -> Ontology:
    """The format's own ontology or `base`, with whatever other labels add to it."""
    known = [base] if base else []
    known += map(shipped_ontology, sorted({d.ontology for d in documents if d.ontology}))
    roles: dict[str, dict[str, None]] = defaultdict(dict)
    for ontology in known:
        for type_, allowed in ontology.events.items():
            roles[type_] |= dict.fromkeys(allowed)
    free = [document for document in documents if not document.ontology]
    for event in (event for document in free for event in document.events):
        roles[event.type] |= dict.fromkeys(argument.role for argument in event.arguments)
    events = {type_: list(allowed) for type_, allowed in roles.items()}
    overlapping = any(ontology.overlapping for ontology in known) or any(map(_overlaps, free))
    name = known[0].name if known and known[0].events == events else "inferred"
    return Ontology(name, events, overlapping)


def _overlaps(document: Labelled) -> bool:
    events = set(document.events)
    return len({(event.start, event.end) for event in events}) < len(events) or any(
        a.role != b.role and a.start < b.end and b.start < a.end
        for event in events
        for a, b in permutations(event.arguments, 2)
    )


def implied_types(documents: Sequence[Labelled], ontology: Ontology) -> list[tuple[int, int]]:
    """The pairs of types where most documents with the first have the second too."""
    present = [{event.type for event in document.events} for document in documents]
    alone = Counter(type_ for types in present for type_ in types)
    together = Counter(pair for types in present for pair in permutations(types, 2))
    return [
        (i, j)
        for (i, first), (j, second) in permutations(enumerate(ontology.types), 2)
        if alone[first] >= 5 and together[first, second] > IMPLICATION * alone[first]
    ]
