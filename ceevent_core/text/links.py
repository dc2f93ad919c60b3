"""The words that stand in a dependency relation with given words."""

from typing import NamedTuple

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.text.parser import Trees
from ceevent_core.text.words import Words, tag_code

DEPENDENT, HEAD = 1, 2  # the directions of Tian et al.


class Links(NamedTuple):
    """By slot, in the order of the text, and then as the words were given. Empty slots are zero."""

    word: Array
    relation: Array
    direction: Array

    def of(self, column: Array) -> Array:
        """A column of `Words`, at the linked words."""
        return column[self.word] * (self.direction > 0)


def linked(trees: Trees, word: Array, left: int, right: int, *, head: bool) -> Links:
    """The nearest dependents on each side, and with `head` the head too. Never punctuation."""
    child = np.flatnonzero((trees.head >= 0) & (trees.relation != tag_code("punct")))
    edges = [(trees.head[child], child, child, DEPENDENT)]
    edges += [(child, trees.head[child], child, HEAD)] if head else []
    # The last edge matches no word, and is where slots beyond either end point.
    source, target, labelled, direction = np.hstack(
        [*(np.broadcast_arrays(*edge) for edge in edges), [[len(trees.head)], [0], [0], [0]]]
    )
    order = np.lexsort((target, source))
    here = (source << 32 | target)[order].searchsorted(word << 32 | word)
    edge = order[np.clip(np.add.outer(np.arange(-left, right), here), -1, len(order) - 1)]
    filled = source[edge] == word
    relation = trees.relation[labelled[edge]]
    return Links(target[edge] * filled, relation * filled, direction[edge] * filled)


def adjacent(words: Words, first: Array, last: Array, left: int, right: int) -> Links:
    """What stands in without a parser: the words before `first` and after `last`."""
    steps = [(first, step) for step in range(-left, 0)] + [(last, i + 1) for i in range(right)]
    found = np.array([words.beside(np.arange(1, len(words.tag) + 1), *step) for step in steps])
    return Links(np.maximum(found - 1, 0), np.zeros_like(found), DEPENDENT * (found > 0))
