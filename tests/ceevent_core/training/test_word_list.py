import pytest

from ceevent_core import load_model
from ceevent_pipelines.cli import main

WORDS = "# 我的词表\n火灾: 起火, 火灾\n\n地震：地震、強震\n灾害\t地震 洪水\n"


def train(tmp_path, content, *options):
    (tmp_path / "words.txt").write_bytes(content)
    return main(["train", f"{tmp_path}/words.txt", "--output", f"{tmp_path}/model", *options])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_list_of_words_makes_a_model_that_says_what_it_is(tmp_path, encoding):
    assert train(tmp_path, WORDS.replace("\n", "\r\n").encode(encoding)) == 0
    model = load_model(tmp_path / "model")
    events = model.extract("一起火灾。地震局说是强震。大地震。未起火。")
    assert [(e.type, e.trigger, e.status) for e in events] == [
        ("火灾", "火灾", "actual"),
        ("地震", "强震", "actual"),
        ("地震", "地震", "actual"),
        ("灾害", "地震", "actual"),
        ("火灾", "起火", "negated"),
    ]
    assert {event.confidence for event in events} == {0.5}
    assert model.extract("今天天气很好。") == []
    assert "table-only" in (model.folder / "CARD.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("火灾: 起火\n地震 强震\n", "words.txt:2: found '地震 强震'"),
        ("火灾:\n", "words.txt:1"),
        ("火灾: 起火 地震: 强震\n", "words.txt:1"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_line_is_named(tmp_path, capsys, content, message):
    assert train(tmp_path, content.encode()) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


def test_an_earlier_model_is_never_replaced(tmp_path, capsys):
    assert train(tmp_path, "Fire: 起火\nfire: 失火\nFire: 火灾".encode()) == 0
    assert train(tmp_path, WORDS.encode()) == 2
    assert "exists already" in capsys.readouterr().err
    assert load_model(tmp_path / "model").ontology.types == ["Fire"]


def test_an_option_that_would_be_ignored_is_refused(tmp_path, capsys):
    assert train(tmp_path, WORDS.encode(), "--from", "news") == 2
    assert "takes no option" in capsys.readouterr().err
