"""`train` with the papers' recipes, `evaluate` and `table`."""

import csv
import json

import pytest

from ceevent_core import load_model
from ceevent_pipelines.cli import main


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def tian(reports_file, cilin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tian")
    formula = {"text": "他写下=1+1就走了。", "events": [{"type": "@harm", "start": 3, "end": 7}]}
    (folder / "more.jsonl").write_text(json.dumps(formula))
    options = ["--dev", reports_file, "--recipe", "tian2012", "--thesaurus", cilin]
    assert (
        run("train", reports_file, folder / "more.jsonl", *options, "--output", folder / "m") == 0
    )
    return folder / "m"


@pytest.mark.parametrize(
    ("recipe", "note"),
    [
        ("li2012", "without --parser, dependency-inference is off"),
        ("li2012-printed", "without --parser, divide-and-conquer is off"),
        ("tian2012", "without --thesaurus, context-maxent has no semantic features"),
    ],
)
def test_a_recipe_trains_without_resources_and_says_so(
    recipe, note, reports_file, tmp_path, capsys
):
    assert run("train", reports_file, "--recipe", recipe, "--output", tmp_path / "m") == 0
    assert note in capsys.readouterr().err
    model = load_model(tmp_path / "m")
    events = model.extract("上海发生火灾。事后游客死亡。")
    assert [event[:2] for event in events] == [("disaster", "火灾"), ("harm", "死亡")]
    assert model.extract("的。") == model.extract("") == []


def test_evaluate_gives_everything_as_json(tian, reports_file, capsys):
    assert run("evaluate", reports_file, "--model", tian, "--json", "--errors") == 0
    report = json.loads(capsys.readouterr().out)
    assert report["documents"] == 30 and report["measures"]["TC"]["gold"] == 65
    assert report["types"]["harm"]["TC"] == {
        **dict.fromkeys(["precision", "recall", "f1"], 100),
        **dict.fromkeys(["correct", "predicted", "gold"], 30),
        "interval": [100, 100],
    }
    assert report["labels_left_out"] == [] and isinstance(report["errors"], list)


def test_evaluate_lists_errors_and_warns_of_unknown_types(tian, tmp_path, capsys):
    events = [{"type": "flood", "start": 4, "end": 6}, {"type": "harm", "start": 11, "end": 13}]
    record = {"text": "上海发生火灾。事后游客死亡。", "events": events}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    assert run("evaluate", tmp_path, "--model", tian, "--errors") == 0
    out, err = capsys.readouterr()
    assert "a.jsonl:1: 4: wrong type: expected flood, found disaster: 上海发生【火灾】" in out
    assert "not the corpus's flood; those events count as missed" in err


def test_evaluate_refuses_a_corpus_of_other_types(tian, tmp_path, capsys):
    record = {"text": "公司中标。", "events": [{"type": "中标", "start": 2, "end": 4}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    assert run("evaluate", tmp_path, "--model", tian) == 2
    assert "not the corpus's 中标; name a model" in capsys.readouterr().err


def test_the_table_is_exported_with_text_kept_as_text(tian, tmp_path):
    assert run("table", tian, "--output", tmp_path / "t.csv") == 0
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["denoter"]: row for row in csv.DictReader(file)}
    assert (rows["丧生"]["denoterType"], rows["丧生"]["times"]) == ("harm", "15")
    assert rows["'=1+1"]["denoterType"] == "'@harm"


def test_table_overwrites_nothing_and_needs_a_table(tian, tmp_path, capsys):
    (tmp_path / "t.csv").write_text("mine")
    assert run("table", tian, "--output", tmp_path / "t.csv") == 2
    assert (tmp_path / "t.csv").read_text() == "mine"
    assert run("table", "emergency", "--output", tmp_path / "new.csv") == 2
    assert "no trigger table" in capsys.readouterr().err
