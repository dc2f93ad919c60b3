import pytest

from ceevent_core.evaluation.errors import errors
from ceevent_core.evaluation.scores import Scores, by_type

GOLD = "<Place:汶川>发生[quake:地震]。<Victim:工人>[harm:受伤]。<Agent:医生>[arrive:赶到]。天晴。"
FOUND = "<Time:汶川>发生[quake:地震]。<Victim:工人>[quake:受伤]。医生赶到。天[quake:晴]。"


def test_each_measure_counts_its_own_matches(labelled):
    scores = Scores([labelled(GOLD).events], [labelled(FOUND).events])
    assert [scores[m] for m in ("TI", "TC", "AI", "AC")] == [
        (2, 3, 3),
        (1, 3, 3),
        (1, 2, 3),
        (0, 2, 3),
    ]
    assert (scores["AI"].precision, scores["AI"].f1) == (50, 40)
    assert scores["AI"].recall == pytest.approx(100 / 3)


def test_an_argument_of_the_wrong_trigger_counts_only_for_ac(labelled):
    gold, found = labelled("<Place:汶川>[quake:地震]余震"), labelled("<Place:汶川>地震[quake:余震]")
    scores = Scores([gold.events], [found.events])
    assert (scores["AC"].f1, scores["AC+T"].f1) == (100, 0)


def test_types_add_up_to_the_whole(labelled):
    types = by_type([labelled(GOLD).events], [labelled(FOUND).events])
    counts = {type_: scores["TC"] for type_, scores in types.items()}
    assert counts == {"quake": (1, 3, 1), "harm": (0, 0, 1), "arrive": (0, 0, 1)}


def test_the_interval_holds_the_score_and_narrows_with_more_documents(labelled):
    gold, found = labelled(GOLD).events, labelled(FOUND).events
    few, many = (Scores([gold, gold] * n, [gold, found] * n) for n in (5, 500))
    (low, high), (inner_low, inner_high) = few.interval("TC"), many.interval("TC")
    assert low < inner_low < many["TC"].f1 < inner_high < high
    assert few.interval("TC") == [low, high]


def test_errors_have_a_kind_and_a_context(labelled):
    listed = errors(labelled(GOLD), labelled(FOUND).events)
    assert [(error.kind, error.expected, error.found) for error in listed] == [
        ("wrong role in argument of 地震", "Place", "Time"),
        ("wrong type", "harm", "quake"),
        ("missed trigger", "arrive", ""),
        ("extra trigger", "", "quake"),
    ]
    assert "工人【受伤】。医生" in listed[1].context
    assert errors(labelled(GOLD), labelled(GOLD).events) == []
