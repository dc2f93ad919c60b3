"""The consistency pass, and the constraints in their hard form."""

import numpy as np
import pytest

from ceevent_core import ilp
from ceevent_core.mentions import Choices
from ceevent_core.recipes import HARD
from ceevent_core.text import parse
from ceevent_schemas.ontology import Ontology


def chosen(texts, rows, penalties, implied=()):
    """Rows are `(start, end, type, log-odds, tagged)`."""
    choices = Choices(*map(np.array, zip(*rows, strict=True)))
    setting = ilp.Setting(parse(texts), choices, Ontology("", {"a": [], "b": []}), list(implied))
    return ilp.choose(setting, penalties).tolist()


@pytest.mark.parametrize(
    ("texts", "type_", "log_odds", "recovered"),
    [
        (["地震。地震。"], 0, -0.5, True),
        (["地震。地震。"], 0, -1.5, False),
        (["地震。地震。"], 1, -0.5, False),
        (["地震。", "地震。"], 0, -0.5, False),
        (["地震。火灾。"], 0, -0.5, False),
    ],
)
def test_the_pass_recovers_close_mentions_of_a_chosen_word(texts, type_, log_odds, recovered):
    rows = [(0, 2, 0, 3.0, False), (3, 5, type_, log_odds, False)]
    assert chosen(texts, rows, {"consistency": 1}) == [True, recovered]


def test_the_pass_never_overlaps_a_chosen_trigger():
    rows = [(0, 2, 0, 3.0, False), (3, 5, 0, -0.5, False), (4, 5, 1, 1.0, False)]
    assert chosen(["地震。地震。"], rows, {"consistency": 1}) == [True, False, True]


def test_hard_constraints_overrule_any_scorer():
    assert chosen(["地震。"], [(0, 2, 0, -25.0, True)], HARD) == [True]
    repeated = [(0, 2, 0, 20.0, False), (3, 5, 0, -25.0, False)]
    assert chosen(["地震。地震。"], repeated, HARD) == [False, False]
    implying = [(0, 2, 0, 25.0, False), (3, 5, 1, -20.0, False)]
    assert chosen(["地震。受伤。"], implying, HARD, [(0, 1)]) == [True, True]


def test_where_hard_constraints_clash_c6_beats_c4_and_c4_beats_c3():
    assert chosen(["地震火灾"], [(0, 2, 0, 1.0, True), (2, 4, 0, -5.0, True)], HARD) == [True, True]
    rows = [(0, 2, 0, 1.0, True), (2, 4, 0, 5.0, False)]
    assert chosen(["地震地震"], rows, HARD) == [True, False]
