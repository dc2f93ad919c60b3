import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceevent_core.text import parse
from ceevent_core.text.normalize import normalize
from ceevent_core.text.segment import DISCOURSE, MARGIN, WINDOW

AWKWARD = "地震發生傷亡，。！”a１Ｚ😀𠮷\u3000\u200b\ufeff\r\n\t ㈱ﬁ℃…İe\u0301\x00\ud800の"
BODY = (
    "三月八日凌晨，青川县发生五级地震，部分房屋倒塌，十二人受伤。"
    "消防官兵连夜赶赴灾区，疏散群众三百余人。"
)
HEADLINE = "青川发生地震"


def sentences(text):
    return parse([text]).sentences()


def wrap(text, width, newline="\n"):
    return newline.join(text[i : i + width] for i in range(0, len(text), width))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(st.sampled_from(AWKWARD), max_size=40), max_size=4))
def test_every_position_maps_back_to_the_character_that_it_came_from(texts):
    parsed = parse(texts)
    documents = parsed.document[parsed.sentence]
    originals = [texts[d][i] for d, i in zip(documents, parsed.origin, strict=True)]
    assert [normalize(char) for char in originals] == list(parsed.text)
    assert parsed.sentences() == [s for text in texts for s in sentences(text)]


def test_script_width_and_case_are_folded():
    assert normalize("發生７．８級地震，ＧＤＰ\u200b著火") == normalize("发生7.8级地震,gdp着火")


def test_a_sentence_keeps_its_closing_quote():
    assert sentences("他说：“着火了！”大家跑了。好？！对") == [
        "他说:“着火了!”",
        "大家跑了。",
        "好?!",
        "对",
    ]


@pytest.mark.parametrize("gap", ["\u3000\u3000", "\n\t", "\n", "\r\n", "\n\n", "\n    ", "  "])
@pytest.mark.parametrize("width", [20, 25, 1000])
def test_a_headline_is_not_glued_to_the_body(gap, width):
    assert sentences(HEADLINE + gap + wrap(BODY, width)) == [HEADLINE, *sentences(BODY)]


def test_a_headline_as_long_as_a_line_is_not_glued_to_a_dateline():
    headline = "全国防治城市污染及节能新技术产品交易会在京举行"
    body = "新华社北京５月１０日电（记者王小明）全国防治城\n市污染交易会今天在北京举行。"
    assert sentences(f"{headline}\n{body}")[0] == headline


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n             "])
@pytest.mark.parametrize("width", range(5, 45))
def test_hard_wrapping_changes_nothing(width, newline):
    assert sentences(wrap(BODY * 2, width, newline)) == sentences(BODY * 2)


def test_a_lone_break_inside_a_word_is_a_wrap():
    assert sentences("青川县今天发生地\n震") == ["青川县今天发生地震"]


def test_a_list_of_headlines_stays_apart():
    lines = ["青川发生五级地震", "城东仓库突然起火", "两车相撞七人受伤"]
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "text", ["", " \n", "An earthquake hit.", "😀123", "東京で地震が発生しました。", "지진 발생"]
)
def test_text_that_is_not_chinese_has_no_sentences(text):
    assert sentences(text) == []


@pytest.mark.parametrize("length", [WINDOW, WINDOW + 1, 777, 12_345])
def test_windows_own_every_character_once_with_context_on_both_sides(length):
    parsed = parse(["震" * length])
    assert parsed.length.max() <= WINDOW
    assert parsed.origin[parsed.owned].tolist() == list(range(length))
    owned = np.flatnonzero(parsed.owned)
    before = owned - parsed.bounds[parsed.sentence[owned]]
    after = parsed.bounds[parsed.sentence[owned] + 1] - owned - 1
    assert (before >= np.minimum(parsed.origin[owned], MARGIN)).all()
    assert (after >= np.minimum(length - 1 - parsed.origin[owned], MARGIN)).all()


def test_pieces_hold_whole_discourses():
    parsed = parse([BODY, BODY * 400, BODY])
    sizes = np.bincount(parsed.discourse, parsed.length)
    assert len(sizes) == 2 + round(len(BODY) * 400 / DISCOURSE)
    pieces = list(parsed.split(3000))
    assert "".join(piece.text for piece in pieces) == parsed.text
    assert sum(len(set(piece.discourse)) for piece in pieces) == len(sizes)


def test_a_span_has_one_hash_wherever_it_stands():
    start = np.array([0, 3, 1])
    first, again, other = parse(["地震后地震"]).hashes(start, start + 2)
    assert first == again != other
