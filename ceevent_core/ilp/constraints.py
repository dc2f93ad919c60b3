"""The constraints of Li et al., section 3.1. A new one is a function and a line in `CONSTRAINTS`.

Variable i is the paper's y for choice i. Its x is the sum of a span's y, so C1 (equation 8) holds
by construction. Variables that a constraint adds cost one unit, so that they are off when idle.
"""

from dataclasses import dataclass

import numpy as np

from ceevent_core.arrays import Array, groups, lookup, overlaps
from ceevent_core.ilp.program import Program
from ceevent_core.mentions import Choices
from ceevent_core.text import Parsed
from ceevent_schemas.ontology import Ontology


@dataclass(frozen=True)
class Setting:
    parsed: Parsed
    choices: Choices
    ontology: Ontology
    implied: list[tuple[int, int]]  # the paper's O: where the first type is, the second is too

    @property
    def discourse(self) -> Array:
        return self.parsed.discourse[self.parsed.sentence[self.choices.start]]


def one_type_and_no_overlap(program: Program, setting: Setting, worth: Array) -> None:
    """C2 (equation 9), unless the ontology allows several types. Different spans never overlap.

    `worth` bounds what each choice can earn. A penalty above the lesser of two is never paid.
    """
    choices = setting.choices
    first, second = overlaps(choices.start, choices.end)
    penalty = np.minimum(worth[first], worth[second]) + 1
    clash = penalty > 0
    if setting.ontology.overlapping:
        clash &= choices.key[first] != choices.key[second]
    program.add_pairs(first[clash], 1, second[clash], 1, penalty[clash])


def discourse_consistency(program: Program, setting: Setting, penalty: int) -> None:
    """C3 (equation 10): a word's mentions in a discourse agree, on the type as well."""
    choices = setting.choices
    word, _ = groups(setting.discourse, setting.parsed.hashes(choices.start, choices.end))
    mentions = np.bincount(word[groups(choices.key)[1]])
    repeated = np.flatnonzero(mentions[word] > 1)
    if not len(repeated):
        return
    label, first = groups(word[repeated], choices.type[repeated])
    # A mention that has no choice of this type disagrees with the word's having it.
    absent = mentions[word[repeated[first]]] - np.bincount(label)
    has_type = program.add_variables(-1 - penalty * absent)[label]
    program.add_pairs(repeated, -1, has_type, 0, penalty)
    program.add_pairs(has_type, -1, repeated, 0, penalty)


def distinct_types_in_clause(program: Program, setting: Setting, penalty: int) -> None:
    """C4 (equation 11): a clause has at most one trigger of a type."""
    choices = setting.choices
    row, first = groups(setting.parsed.clause[choices.start], choices.type)
    program.add_rows(len(first), 1, penalty, (row, np.arange(len(row)), 1))


def implied_types(program: Program, setting: Setting, penalty: int) -> None:
    """C5 (equation 12, as it is meant): in a discourse, one type's presence implies another's."""
    types, discourse = setting.choices.type, setting.discourse
    for cause in sorted({cause for cause, _ in setting.implied}):
        effects = [effect for first, effect in setting.implied if first == cause]
        causes = np.flatnonzero(types == cause)
        discourses, row = np.unique(discourse[causes], return_inverse=True)
        present = program.add_variables(np.full(len(discourses), -1))
        program.add_pairs(causes, -1, present[row], 0, penalty * len(effects) + 2)
        rows, home = np.arange(len(discourses)), lookup(discourses, discourse)
        for effect in effects:
            found = np.flatnonzero((types == effect) & (home >= 0))
            program.add_rows(len(rows), 0, penalty, (rows, present, 1), (home[found], found, -1))


def crf_triggers(program: Program, setting: Setting, penalty: int) -> None:
    """C6 (equation 13): a span that the CRF tags is a trigger."""
    tagged = np.flatnonzero(setting.choices.tagged)
    row, first = groups(setting.choices.key[tagged])
    program.add_rows(len(first), -1, penalty, (row, tagged, -1))


CONSTRAINTS = {
    "C3": discourse_consistency,
    "C4": distinct_types_in_clause,
    "C5": implied_types,
    "C6": crf_triggers,
}
CONSISTENCY = "consistency"  # a recipe names the pass after the solver beside the constraints


def most_reward(penalties: dict[str, float], tagged: Array, types: int) -> Array:
    """The most that the constraints can add to a choice. One that is further below zero is out."""
    return (
        penalties.get("C3", 0)
        + penalties.get(CONSISTENCY, 0)
        + penalties.get("C5", 0) * (types - 1)
        + penalties.get("C6", 0) * tagged
    )
