import pytest

from ceevent_core import load_model


@pytest.fixture(scope="module")
def groups():
    model = load_model("news")
    return lambda text, type_: [e.group_id for e in model.extract(text) if e.type.endswith(type_)]


def test_one_fire_in_several_words_is_one_group(groups):
    text = "昨晚，城东一家仓库发生火灾。仓库起火后，工人迅速撤离。大火很快被扑灭。"
    assert groups(text, "Fire") == [0, 0, 0]


def test_another_place_or_day_is_another_group(groups):
    assert len(set(groups("青川县发生地震。盈江县发生地震。", "Earthquake"))) == 2
    assert len(set(groups("3月8日，青川县发生地震。3月18日，青川县发生地震。", "Earthquake"))) == 2


def test_every_party_counts_in_any_order(groups):
    assert len(set(groups("王建国会见了李明华。赵志强会见了李明华。", "Meet"))) == 2
    assert groups("王建国会见了李明华。李明华与王建国举行会谈。", "Meet") == [0, 0]


def test_a_group_has_one_status(groups):
    assert len(set(groups("商场发生火灾。一旦发生火灾，应立即报警。", "Fire"))) == 2


def test_a_group_spans_the_pieces_of_a_long_document(groups):
    text = "青川县发生地震。" + "今天天气很好。" * 20_000 + "青川县发生地震。"
    assert groups(text, "Earthquake") == [0, 0]
