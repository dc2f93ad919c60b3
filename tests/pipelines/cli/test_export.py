import csv
import io
import json

import pyarrow as pa
import pytest

from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.errors import UserError
from ceevent_pipelines.cli import main
from ceevent_pipelines.export.spreadsheet import write_csv

RECORDS = [
    {"id": "007", "text": "😀😀昨天，𠮷川县发生地震，造成3人死亡。", "date": "2026-01-05"},
    {"id": "=1+1", "text": "一辆货车与客车相撞，12人受伤。警方正在调查。"},
    {"id": "quiet", "text": "今天天气很好。"},
]


@pytest.fixture
def export(nightly, tmp_path):
    nightly.write("a.jsonl", RECORDS)
    nightly.run()

    def run(name, *options, code=0):
        path = tmp_path / name
        assert main(["export", str(nightly.output), "--output", str(path), *options]) == code
        return path

    return run


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_doccano_counts_as_javascript_does_and_training_reads_it_back(export, nightly):
    path = export("out.jsonl", "--ids", "007")
    (record,) = lines(path)
    units = record["text"].encode("utf-16-le")
    quoted = {
        units[2 * e["start_offset"] : 2 * e["end_offset"]].decode("utf-16-le")
        for e in record["entities"]
    }
    assert {"地震", "死亡", "3人"} <= quoted

    (document,) = read_corpus([path], problems := Problems())
    assert not problems.found
    assert [(*e[:4], [a[:4] for a in e.arguments]) for e in document.events] == [
        (
            *(row[name] for name in ("type", "trigger", "start", "end")),
            [(a["role"], a["text"], a["start"], a["end"]) for a in row["arguments"]],
        )
        for row in nightly.rows("events")
        if row["doc_id"] == "007"
    ]


def test_a_relation_may_be_drawn_either_way_but_must_join_two_entities(tmp_path):
    entities = [
        {"id": 5, "label": "argument", "start_offset": 0, "end_offset": 2},
        {"id": 9, "label": "quake", "start_offset": 2, "end_offset": 4},
    ]

    def read(source, target):
        relations = [{"from_id": source, "to_id": target, "type": "Place"}]
        record = {"text": "汶川地震", "entities": entities, "relations": relations}
        (tmp_path / "a.jsonl").write_text(json.dumps(record))
        return read_corpus([tmp_path / "a.jsonl"], Problems())[0].events

    assert read(5, 9) == read(9, 5)
    assert [(e.type, e.arguments[0][:2]) for e in read(5, 9)] == [("quake", ("Place", "汶川"))]
    with pytest.raises(UserError, match=r"a\.jsonl:1: the relation 'Place'"):
        read(9, 6)
    with pytest.raises(UserError, match="'汶川' at 0 has no relation"):
        read(9, 9)


def test_the_least_certain_documents_come_first_with_all_their_events(export, nightly):
    def mean(id_):
        own = [row["confidence"] for row in nightly.rows("events") if row["doc_id"] == id_]
        return sum(own) / len(own)

    expected = sorted(["007", "=1+1"], key=mean)
    assert [record["doc_id"] for record in lines(export("all.jsonl"))] == expected
    assert [r["doc_id"] for r in lines(export("one.jsonl", "--count", "1"))] == expected[:1]
    (record,) = lines(export("quakes.jsonl", "--types", "earthquake"))
    assert "Life.Die" in {entity["label"] for entity in record["entities"]}


def test_each_argument_is_a_row_and_no_event_is_lost(export, nightly):
    rows = lines(export("rows.jsonl", "--format", "jsonl"))
    assert [(row["event_id"], row["argument_text"]) for row in rows] == [
        (event["event_id"], argument["text"])
        for event in nightly.rows("events")
        for argument in event["arguments"] or [{"text": None}]
    ]
    data = export("rows.csv").read_bytes()
    cells = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row["argument_role"] or None for row in cells] == [r["argument_role"] for r in rows]
    assert {row["doc_id"] for row in cells} == {"'007", "'=1+1"}


def test_text_stays_text_in_a_spreadsheet():
    unsafe = ["=A1", "+1", "-x", "@x", " \t=1", "＝1", "1e5", "3月8日", "1/2", "50%", "true", "'a"]
    safe = ["地震", "3人", 'a"b,\nc', "a=b"]
    write_csv([pa.table({"=name": unsafe + safe})], file := io.BytesIO())
    cells = [row[0] for row in csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig")))]
    assert cells == ["'=name", *(f"'{text}" for text in unsafe), *safe]


def test_more_rows_than_excel_opens_are_refused():
    with pytest.raises(UserError, match="all that Excel opens"):
        write_csv([pa.table({"n": pa.nulls(2**19, pa.int8())})] * 2, io.BytesIO())


def test_a_filtered_table_is_not_offered_as_complete(export, nightly, capsys):
    export("a.jsonl")
    assert "only selected events" not in capsys.readouterr().out
    nightly.run("--types", "Life", "--redo")
    export("b.jsonl")
    assert "only selected events" in capsys.readouterr().out


def test_mistakes_write_nothing(export, tmp_path, capsys):
    assert not export("a.jsonl", "--ids", "nope", code=2).exists()
    assert not export("a.jsonl", "--types", "质押", code=2).exists()
    (tmp_path / "mine.csv").write_text("corrections")
    assert export("mine.csv", code=2).read_text() == "corrections"
    assert main(["export", str(tmp_path), "--output", str(tmp_path / "b.csv")]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 4
