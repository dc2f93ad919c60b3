import json

import pytest

from ceevent_core import load_model
from ceevent_core.store import bundled_models
from ceevent_pipelines.cli import COMMANDS, main

TEXT = "3月8日凌晨，青川县发生地震。"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: ceevent {command}" in capsys.readouterr().out


def test_try_prints_a_table_in_which_text_stays_text(capsys):
    assert main(["try", TEXT.replace("青川", "青\x1b川"), "--date", "2026年3月9日"]) == 0
    header, row = capsys.readouterr().out.splitlines()
    assert header.split()[:5] == ["type", "trigger", "status", "date", "offsets"]
    assert row.split()[:5] == ["Disaster.Earthquake", "地震", "actual", "2026-03-08", "13-15"]
    assert "Place=青川县" in row


def test_try_gives_the_librarys_events_as_json(capsys):
    main(["try", TEXT, "--json"])
    expected = [event.to_dict() for event in load_model().extract(TEXT)]
    assert json.loads(capsys.readouterr().out) == expected != []


def test_models_lists_them_all_and_prints_a_card(capsys):
    main(["models"])
    assert [row.split()[0] for row in capsys.readouterr().out.splitlines()[1:]] == bundled_models()
    main(["models", "emergency"])
    assert "Shanghai University" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("try 地震 --model nope", "unknown model 'nope'"),
        ("try 地震 --jsno", "unknown option --jsno"),
        ("extrct", "invalid choice"),
        ("train nope.jsonl --output m", "nope.jsonl: no such file"),
        ("train x --output m --set speed=9", "no setting 'speed'; it has encoder"),
        ("train x --output m --set epochs=many", "epochs takes a value like 0"),
        ("train x --output m --from emergency-li2012", "--from needs recipe fast"),
        ("train x --output m --from emergency --set epochs=2", "neither --encoder nor --set"),
        ("train x --output m --set start=emergency-li2012", "needs a model of recipe fast"),
        ("train x --output m --recipe bert --set distil=true", "with --recipe"),
        ("train x --output s3://models/m", "expected a path on this machine"),
        ("review x --output gs://pages/a.html", "expected a path on this machine"),
    ],
)
def test_a_mistake_is_one_line(arguments, message, capsys):
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_try_filters_by_type_and_confidence(capsys):
    def types(*options):
        assert main(["try", TEXT + "3人受伤。", "--json", *options]) == 0
        return [event["type"] for event in json.loads(capsys.readouterr().out)]

    assert types() == ["Disaster.Earthquake", "Life.Injure"]
    assert types("--types", "injure") == ["Life.Injure"]
    assert types("--min-confidence", "1") == []


def test_a_label_in_another_letter_case_is_the_same_label(tmp_path, capsys):
    place = {"role": "ＰＬＡＣＥ", "start": 7, "end": 10}
    event = {"type": "disaster.earthquake", "start": 12, "end": 14, "arguments": [place]}
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT, "events": [event]}))
    assert main(["evaluate", f"{tmp_path}/a.jsonl", "--json"]) == 0
    measures = json.loads(capsys.readouterr().out)["measures"]
    assert measures["TC"]["correct"] == measures["AC"]["correct"] == 1
