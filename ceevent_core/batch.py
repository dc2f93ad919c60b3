"""A parsed batch, with whatever the parts of a model have worked out about it so far."""

from collections.abc import Callable
from typing import Any, TypeVar

from ceevent_core.text import Parsed

T = TypeVar("T")


class Batch:
    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self._results: dict[Callable[[Parsed], Any], Any] = {}

    def once(self, analyse: Callable[[Parsed], T]) -> T:
        """Parts share an analysis, such as the words, without knowing of each other."""
        if analyse not in self._results:
            self._results[analyse] = analyse(self.parsed)
        return self._results[analyse]
