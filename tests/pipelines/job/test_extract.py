"""One run: its tables, its summary, and its answers to mistakes."""

import datetime
import gzip
import json
import os
import subprocess
import sys

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

from ceevent_core import load_model
from ceevent_schemas.tables import TABLES


def test_the_tables_hold_the_librarys_events(nightly, articles):
    records = [*articles(range(5), 4), {"id": "empty", "text": ""}, {"id": "en", "text": "Hello."}]
    nightly.write("a.jsonl", records)
    report = nightly.run()

    model, events = load_model(), nightly.rows("events")
    for record, document in zip(records, nightly.rows("documents"), strict=True):
        expected = model.extract(record["text"])
        found = [row for row in events if row["doc_key"] == document["doc_key"]]
        assert (document["doc_id"], document["text"]) == (record["id"], record["text"])
        assert document["event_count"] == len(expected)
        for row, event in zip(found, expected, strict=True):
            assert record["text"][row["start"] : row["end"]] == row["trigger"] == event.trigger
            assert (row["type"], row["sentence"]) == (event.type, event.sentence)
            assert row["confidence"] == pytest.approx(event.confidence, abs=1e-4)
            assert [tuple(a.values())[:4] for a in row["arguments"]] == [
                argument[:4] for argument in event.arguments
            ]
    assert len({row["event_id"] for row in events}) == len(events) == report["events"] > 5
    assert {(row["model"], row["run_id"]) for row in events} == {(model.id, report["run_id"])}
    assert (report["documents"], report["encodings"]) == (7, {"utf-8": 1})


def test_repeated_records_and_ids_each_keep_their_row(nightly, articles):
    records = articles([1, 1, 1]) + articles([1]) * 2
    nightly.write("monday/a.jsonl", records)
    nightly.write("tuesday/a.jsonl", records)
    nightly.run()
    assert len(set(nightly.column("documents", "doc_key"))) == 10


def test_keys_do_not_depend_on_waves_or_on_where_the_corpus_is(new_nightly, articles, request):
    one, many = new_nightly("one"), new_nightly("many")
    for job in (one, many):
        job.write("a.jsonl", [*articles(range(7)), "{broken"])
    one.run()
    request.getfixturevalue("small_waves")
    many.run()
    assert len(list(many.output.glob("documents/*"))) > 3
    assert one.tables() == many.tables()


def test_empty_tables_can_be_read(nightly):
    nightly.write("a.jsonl", [])
    nightly.run()
    for table, schema in TABLES.items():
        folder = nightly.output / table
        assert pq.read_table(folder).schema == schema
        assert list(pd.read_parquet(folder).columns) == schema.names
        assert duckdb.sql(f"FROM '{folder}/*.parquet'").columns == schema.names


def test_tiny_files_share_a_part(nightly, articles):
    for record in articles(range(200), 1):
        nightly.write(f"{record['id']}.txt", [record["text"]])
    assert nightly.run()["documents"] == 200
    assert len(list(nightly.output.glob("documents/2*"))) == 1


def test_broken_records_are_rejected_with_their_place(nightly, articles):
    first, second = articles([1, 2])
    path = nightly.write("a.jsonl", [first, "{broken", second])
    (nightly.corpus / "cut.jsonl.gz").write_bytes(gzip.compress(path.read_bytes())[:15])
    outcome = nightly.attempt()
    assert outcome.code == 0
    assert "1 bad_json" in outcome.out
    broken, cut = nightly.rows("rejects")
    assert (broken["source"], broken["line"], broken["raw"].strip()) == (str(path), 2, "{broken")
    assert cut["reason"] == "damaged_file"
    assert nightly.column("documents", "doc_id") == ["1", "2"]


@pytest.mark.parametrize(("limit", "code"), [("0", 3), ("1", 0), ("20%", 3), ("25%", 0)])
def test_too_many_rejects_still_write_the_good_documents(nightly, articles, limit, code):
    nightly.write("a.jsonl", [*articles(range(3)), "{broken"])
    assert nightly.attempt("--max-rejects", limit).code == code
    assert len(nightly.rows("documents")) == 3


def test_nothing_but_rejects_is_no_success(nightly):
    nightly.write("a.jsonl", ["{broken"])
    assert nightly.attempt().code == 3


def test_a_missing_text_field_lists_the_fields_and_loses_nothing(nightly, articles):
    nightly.write("a.jsonl", [{"标题": "地震", "正文": articles([1])[0]["text"]}])
    outcome = nightly.attempt()
    assert outcome.code == 2
    assert "'标题', '正文'" in outcome.err
    assert nightly.run("--text-field", "正文")["documents"] == 1
    assert nightly.rows("rejects") == []


def test_one_unreadable_file_does_not_hold_up_the_rest(nightly, articles):
    nightly.write("a.jsonl", [{"body": "地震"}])
    nightly.write("b.jsonl", articles([1]))
    for _ in range(2):
        assert nightly.attempt().code == 2
    assert len(nightly.rows("documents")) == 1


def test_kept_fields_and_the_default_date_reach_both_tables(nightly, articles):
    first, second = articles([1, 2])
    first |= {"Ticker": "000001", "source": "新华社", "date": "2026年1月5日"}
    nightly.write("a.jsonl", [first, second])
    outcome = nightly.attempt("--keep", "ticker,source,typo", "--default-date", "2026-02-01")
    assert "no document had a value for the field 'typo'" in outcome.err
    for table in ("documents", "events"):
        assert {(r["ticker"], r["input_source"], r["doc_date"]) for r in nightly.rows(table)} == {
            ("000001", "新华社", datetime.date(2026, 1, 5)),
            (None, None, datetime.date(2026, 2, 1)),
        }


def test_patterns_links_and_odd_names(nightly, articles):
    nightly.output = nightly.corpus / "新闻 [1]" / "结果 [a]"
    first = nightly.write("新闻 [1]/day1.jsonl", articles([1]))
    nightly.write("新闻 [1]/deep/day2.jsonl", articles([2]))
    nightly.write(os.fsdecode("地震".encode("gbk") + b".txt"), ["发生地震。"])
    nightly.write(".git/x.jsonl", articles([3]))
    nightly.write("_SUCCESS", [])
    (nightly.corpus / "latest.jsonl").symlink_to(first)
    (nightly.corpus / "新闻 [1]/loop").symlink_to(nightly.corpus)

    assert nightly.run(inputs=[first.parent / "*.jsonl", first])["files"]["new"] == 1
    assert nightly.run(inputs=[nightly.corpus / "新闻*/deep/day[2-3].*"])["files"]["new"] == 1
    files = nightly.run()["files"]
    assert (files["new"], files["unchanged"]) == (1, 2)


@pytest.mark.parametrize(
    ("options", "inputs", "message"),
    [
        ([], ["nowhere/*.jsonl"], "no input file matches nowhere/*.jsonl"),
        ([], ["ftp://127.0.0.1/a.jsonl"], "ftp://"),
        ([], [""], "the path is empty"),
        (["--model", "nonesuch"], None, "nonesuch"),
        (["--wokers", "2"], None, "--wokers"),
        (["--workers", "0"], None, "--workers"),
        (["--encoding", "klingon"], None, "klingon"),
        (["--default-date", "someday"], None, "someday"),
    ],
)
def test_a_mistake_is_one_line_before_any_work(nightly, articles, options, inputs, message):
    nightly.write("a.jsonl", articles([1]))
    outcome = nightly.attempt(*options, inputs=inputs)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
    assert not nightly.output.exists()


@pytest.mark.parametrize("name", ["events", "events/notes.txt", "events/events/mine.parquet"])
def test_an_output_that_holds_something_else_is_left_alone(nightly, articles, name):
    nightly.write("a.jsonl", articles([1]))
    theirs = nightly.write(f"../{name}", ["mine"]).resolve()
    assert nightly.attempt().code == 2
    assert theirs.read_text() == "mine\n"
    assert not (nightly.output / "_ceevent").exists()


def test_a_later_format_is_refused(nightly):
    nightly.write("a.jsonl", [])
    nightly.run()
    (nightly.output / "_ceevent/format.json").write_text(json.dumps({"format": 2}))
    outcome = nightly.attempt()
    assert outcome.code == 2
    assert "format 2" in outcome.err


def test_a_run_with_nothing_new_never_imports_beam(nightly, articles):
    nightly.write("a.jsonl", articles([1]))
    nightly.run()
    script = (
        f"import sys; from ceevent_pipelines.cli import main; main({nightly.arguments()});"
        "assert 'apache_beam' not in sys.modules"
    )
    assert "Nothing new" in subprocess.check_output([sys.executable, "-c", script], text=True)
