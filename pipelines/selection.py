"""Which events a user wants: `--types` and `--min-confidence`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ceevent_core.arrays import Array
from ceevent_core.errors import UserError

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Selection:
    types: Sequence[str] = ()  # all, if empty
    min_confidence: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise UserError(f"min_confidence runs from 0 to 1, and is {self.min_confidence}")

    def among(self, known: Collection[str]) -> "Selection":
        """With exact names. Users may give any letter case, and either half of `Life.Die`."""
        types: set[str] = set()
        for name in self.types:
            found = {t for t in known if name.lower() in (t.lower(), *t.lower().split("."))}
            if not found:
                raise UserError(f"found no type {name!r}; there are {', '.join(known) or 'none'}")
            types |= found
        return replace(self, types=tuple(sorted(types)))

    def mask(self, types: ArrayLike, confidence: ArrayLike) -> Array:
        # The tables hold float32, in which 0.9 is a little less than 0.9.
        sure = np.asarray(confidence, np.float32) >= np.float32(self.min_confidence)
        return sure & np.isin(np.asarray(types, object), self.types) if self.types else sure

    def rows(self, events: "pa.Table") -> "pa.Table":
        if not (self.types or self.min_confidence):
            return events
        return events.filter(self.mask(events["type"], events["confidence"]))


EVERYTHING = Selection()
