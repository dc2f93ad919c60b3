import re
from itertools import combinations, product

import numpy as np
import pytest

from ceevent_core.evidence import Evidence
from ceevent_core.ilp import Setting, choose
from ceevent_core.mentions import Spans
from ceevent_core.recipes import Recipe
from ceevent_core.text import parse
from ceevent_schemas.ontology import Ontology

TYPES = {"quake": [], "injury": []}
HARD = {"C6": 1e5, "C4": 1e4, "C3": 1e3, "C5": 1e2}


def events(texts, words, log_odds, penalties, *, tagged=(), overlapping=False):
    """Each match of `words` is a candidate. Returns the chosen (candidate, type) pairs."""
    parsed = parse(texts)
    found = sorted(m.span() for word in words for m in re.finditer(word, parsed.text))
    evidence = Evidence(
        Spans(*np.array(found).T),
        np.isin(np.arange(len(found)), tagged),
        {"scorer": np.array(log_odds, float)},
    )
    choices, _ = evidence.weigh(Recipe("", [], {"scorer": 1}, "", constraints=penalties), 2)
    setting = Setting(parsed, choices, Ontology("", TYPES, overlapping), [(0, 1)])
    chosen = choices[choose(setting, penalties)]
    spans = zip(chosen.start, chosen.end, strict=True)
    return list(zip(map(found.index, spans), chosen.type, strict=True))


def test_c2_allows_one_type_unless_the_ontology_allows_more():
    assert events(["地震"], ["地震"], [[1, 2]], {}) == [(0, 1)]
    assert events(["地震"], ["地震"], [[1, 2]], {}, overlapping=True) == [(0, 0), (0, 1)]


def test_two_spans_outweigh_one_that_overlaps_both():
    scores = [[2, -9], [3, -9], [2, -9]]
    assert events(["倒塌伤"], ["倒", "倒塌伤", "伤"], scores, {}) == [(0, 0), (2, 0)]


def test_c3_ties_the_type_within_a_document_only():
    scores = [[5, -9], [-0.5, 0.2]]
    assert events(["地震。地震。"], ["地震"], scores, {"C3": 1}) == [(0, 0), (1, 0)]
    assert events(["地震。", "地震。"], ["地震"], scores, {"C3": 1}) == [(0, 0), (1, 1)]


def test_c4_keeps_the_earlier_of_two_equal_triggers_in_a_clause():
    scores = [[1, -9]] * 3
    assert events(["地震余震，地震"], [".震"], scores, {"C4": 2}) == [(0, 0), (2, 0)]


def test_c5_brings_in_the_implied_type():
    scores = [[5, -9], [-9, -0.5]]
    assert events(["地震，受伤"], ["地震", "受伤"], scores, {"C5": 1}) == [(0, 0), (1, 1)]


def test_c6_insists_on_the_crfs_span():
    assert events(["地震"], ["地震"], [[-3, -4]], {"C6": 5}, tagged=[0]) == [(0, 0)]


def test_hard_constraints_that_contradict_each_other_still_have_an_answer():
    # C6 wants all three, C3 wants one type for them, and C4 forbids that.
    chosen = events(["地震地震地震"], ["地震"], [[1, 0]] * 3, HARD, tagged=[0, 1, 2])
    assert [candidate for candidate, _ in chosen] == [0, 1, 2]


@pytest.mark.parametrize("seed", range(40))
def test_the_choice_minimizes_the_papers_objective_plus_penalties(seed):
    random = np.random.default_rng(seed)
    spans, word, clause = [(0, 2), (1, 2), (2, 4), (5, 7), (6, 7)], "ABCAB", "xxxyy"
    identified, typed = random.uniform(0.05, 0.95, 5), random.dirichlet([1, 1], 5)
    penalty = dict(zip(["C3", "C4", "C5", "C6"], random.choice([0, 0.5, 3], 4), strict=True))

    def cost(label):  # a type for each candidate, or None; this is C1 and C2
        on = [i for i in range(5) if label[i] is not None]
        if any(spans[i][1] > spans[j][0] for i, j in combinations(on, 2)):
            return np.inf
        x = np.array([k is not None for k in label])
        y = np.array([[k == 0, k == 1] for k in label])
        total = -np.log(np.where(x, identified, 1 - identified)).sum()  # equation 5
        total -= np.log(np.where(y, typed, 1 - typed)).sum()
        for k in (0, 1):
            total += penalty["C3"] * sum(
                y[i, k] != y[word.rindex(w), k] for i, w in enumerate(word)
            )
            for c in "xy":
                total += penalty["C4"] * max(0, sum(y[i, k] for i in on if clause[i] == c) - 1)
        total += penalty["C5"] * (y[:, 0].any() and not y[:, 1].any())
        return total + penalty["C6"] * (not x[2])

    log_odds = np.log(identified / (1 - identified))[:, None] + np.log(typed / (1 - typed))
    chosen = dict(events(["地震受伤，地震"], ["地震", "震", "受伤"], log_odds, penalty, tagged=[2]))
    best = min(map(cost, product([None, 0, 1], repeat=5)))
    assert cost([chosen.get(i) for i in range(5)]) == pytest.approx(best, abs=0.01)
