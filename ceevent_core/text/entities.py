"""Gold entities, for rerunning the papers on ACE 2005. Extraction never has them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.records import Argument
from ceevent_core.text.parsed import Parsed
from ceevent_core.text.words import tag_code


@dataclass(frozen=True)
class Entities:
    """For each position, the type of the shortest entity that stands there, or zero."""

    covering: Array
    starting: Array
    ending: Array


class EntityBatch(Batch):
    def __init__(self, parsed: Parsed, entities: Sequence[Sequence[Argument]]) -> None:
        """Takes the entities of each text, with the type in place of a role."""
        super().__init__(parsed)
        self.entities = found = Entities(*np.zeros((3, len(parsed)), np.uint64))
        first = parsed.bounds[parsed.document.searchsorted(np.arange(len(entities) + 1))]
        for mentions, base, stop in zip(entities, first, first[1:], strict=False):
            origin = parsed.origin[base:stop]
            for type_, _, start, end, _ in sorted(mentions, key=lambda m: m.start - m.end):
                found.covering[base:stop][(origin >= start) & (origin < end)] = tag_code(type_)
                found.starting[base:stop][origin == start] = tag_code(type_)
                found.ending[base:stop][origin == end - 1] = tag_code(type_)


def gold_entities(batch: Batch) -> Entities | None:
    return batch.entities if isinstance(batch, EntityBatch) else None
