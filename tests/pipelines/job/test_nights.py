"""Later runs do only new work, and keep history."""

import re
import shutil
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ceevent_pipelines.cli import main
from ceevent_pipelines.models import ModelRef


def texts(nightly):
    return sorted((row["doc_id"], row["text"]) for row in nightly.rows("documents"))


def pairs(*groups):
    return sorted((record["id"], record["text"]) for group in groups for record in group)


def assert_consistent(nightly):
    counts = {row["doc_key"]: row["event_count"] for row in nightly.rows("documents")}
    assert len(counts) == len(nightly.rows("documents"))
    assert Counter(nightly.column("events", "doc_key")) == +Counter(counts)


def test_renaming_touching_and_deleting_change_nothing(nightly, articles):
    paths = [nightly.write(f"{n}.jsonl", [*articles([n]), "{broken"]) for n in range(3)]
    story = nightly.write("story.txt", ["发生地震。"])
    nightly.run()
    before = nightly.tables()
    paths[0].touch()
    paths[1].rename(nightly.corpus / "renamed.jsonl")
    story.rename(nightly.corpus / "other.txt")
    paths[2].unlink()
    assert nightly.run()["files"]["renamed_or_touched"] == 3
    assert nightly.run()["files"]["unchanged"] == 3
    shutil.rmtree(nightly.corpus)
    nightly.corpus.mkdir()
    nightly.run()
    assert nightly.tables() == before


def test_a_grown_file_adds_its_new_records_only(nightly, articles):
    nightly.write("today.jsonl", [*articles([1, 2]), "{broken", {"text": "起火"}])
    nightly.run("--default-date", "2026-01-05")
    nightly.write("today.jsonl", [*articles([3]), {"text": "起火"}], "a")
    report = nightly.run("--default-date", "2026-01-06")
    assert (report["documents"], report["unchanged"], report["rejects"]) == (2, 3, 0)
    assert len(list(nightly.output.glob(f"documents/{report['run_id']}*"))) == 1
    assert_consistent(nightly)


def test_an_overwritten_file_replaces_by_id_and_keeps_what_has_gone(nightly, articles):
    same, edited, gone = articles([1, 2, 3])
    elsewhere = articles([2], seed=2)
    nightly.write("today.jsonl", [same, edited, gone])
    nightly.write("other.jsonl", elsewhere)
    nightly.run()
    tonight = [*articles([4, 2], seed=1), same]
    nightly.write("today.jsonl", tonight)
    assert nightly.run()["replaced"] == 1
    assert texts(nightly) == pairs(tonight, [gone], elsewhere)
    assert_consistent(nightly)


def test_a_repeated_id_replaces_nothing_that_is_still_in_the_file(nightly, articles):
    old, new = articles([1]), articles([1], seed=1)
    nightly.write("today.jsonl", old)
    nightly.run()
    nightly.write("today.jsonl", new + old)
    nightly.run()
    assert texts(nightly) == pairs(old, new)


def test_a_rotated_log_is_followed(nightly, articles):
    monday, late, tuesday = articles([1, 2]), articles([3]), articles([1], seed=1)
    nightly.write("today.jsonl", monday)
    nightly.run()
    nightly.write("today.jsonl", late, "a").rename(nightly.corpus / "monday.jsonl")
    nightly.write("today.jsonl", tuesday)
    assert nightly.run()["documents"] == 2
    (nightly.corpus / "monday.jsonl").rename(nightly.corpus / "older.jsonl")
    (nightly.corpus / "today.jsonl").rename(nightly.corpus / "monday.jsonl")
    assert nightly.run()["documents"] == 0
    assert texts(nightly) == pairs(monday, late, tuesday)


@settings(max_examples=6, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.dictionaries(st.sampled_from("abcd"), st.integers(0, 1)), min_size=3, max_size=4)
)
def test_the_tables_hold_each_ids_last_text(nightly, nights):
    shutil.rmtree(nightly.output, ignore_errors=True)
    expected = {}
    for night in nights:
        tonight = {id_: f"{id_}地发生地震，{version}人死亡。" for id_, version in night.items()}
        nightly.write("today.jsonl", [{"id": id_, "text": text} for id_, text in tonight.items()])
        nightly.run()
        expected |= tonight
        assert texts(nightly) == sorted(expected.items())
        assert_consistent(nightly)


def test_a_misread_file_is_read_again_with_other_options(nightly):
    (nightly.corpus / "a.jsonl").write_bytes('{"text": "发生地震。"}'.encode("gbk"))
    assert nightly.attempt("--encoding", "utf-8").code == 3
    assert nightly.run("--encoding", "gbk")["documents"] == 1


def test_a_dry_run_says_what_would_be_done(nightly, articles):
    nightly.write("a.jsonl", articles([1]))
    assert "Would read 1 new files" in nightly.attempt("--dry-run").out
    assert not nightly.output.exists()
    nightly.run()
    changed = nightly.write("a.jsonl", articles([2]), "a")
    before = sorted(nightly.output.rglob("*"))
    assert re.search(f"1 changed files.*\n  {changed}", nightly.attempt("--dry-run").out)
    assert sorted(nightly.output.rglob("*")) == before


def test_another_model_stops_the_job_until_it_is_adopted(nightly, articles, other_model):
    nightly.write("a.jsonl", articles([1]))
    old = nightly.run()["model"]
    nightly.write("b.jsonl", articles([2]))
    outcome = nightly.attempt("--model", other_model)
    assert outcome.code == 2
    assert re.search(f"{old}.*--from-now-on.*--redo", outcome.err)
    new = nightly.run("--model", other_model, "--from-now-on")["model"]
    assert {(r["doc_id"], r["model"]) for r in nightly.rows("events")} == {("1", old), ("2", new)}
    assert nightly.run("--model", other_model)["documents"] == 0


def test_redo_works_from_the_stored_text_and_loses_nothing(nightly, articles, other_model):
    record = articles([1])[0] | {"ticker": "600519", "date": "2026-01-05"}
    nightly.write("a.jsonl", [record, *articles(range(2, 40), 150), "{broken"])
    nightly.run("--keep", "ticker")
    documents, rejects = nightly.rows("documents"), nightly.rows("rejects")
    event_ids = nightly.column("events", "event_id")
    nightly.write("a.jsonl", [])
    redo = ("--keep", "ticker", "--model", other_model, "--redo")
    report = nightly.run(*redo)
    assert (report["redone"], report["rejects"]) == (39, 0)
    assert (nightly.rows("documents"), nightly.rows("rejects")) == (documents, rejects)
    assert nightly.column("events", "event_id") == event_ids
    assert set(nightly.column("events", "model")) == {report["model"]}
    assert nightly.run(*redo)["redone"] == 0


def test_redo_tries_again_where_the_model_failed(nightly, articles):
    nightly.write("a.jsonl", articles([1]))
    with pytest.MonkeyPatch.context() as patch:
        model = ModelRef.find("news").load()
        score = model.score
        patch.setattr(model, "score", lambda parsed: 1 / 0 if len(parsed) else score(parsed))
        assert nightly.attempt().code == 3
    assert nightly.column("documents", "event_count") == [None]
    assert nightly.run()["redone"] == 0
    assert main(["extract", "--output", str(nightly.output), "--redo"]) == 0
    assert nightly.rows("rejects") == []
    assert_consistent(nightly)
    assert nightly.rows("events")


def test_redo_without_input_needs_an_output_and_takes_no_date(nightly, capsys):
    redo = ["extract", "--output", str(nightly.output), "--redo"]
    assert main(redo) == main([*redo, "--default-date", "2026-01-05"]) == 2
    assert re.search("no earlier output.*\n.*--default-date", capsys.readouterr().err)
    assert not nightly.output.exists()


def test_a_column_kept_later_is_in_every_file(nightly, articles):
    nightly.write("a.jsonl", articles([1]))
    nightly.run()
    nightly.write("b.jsonl", [articles([2])[0] | {"ticker": "600519"}])
    assert nightly.attempt("--keep", "ticker").code == 2
    nightly.run("--keep", "ticker", "--from-now-on")
    query = f"SELECT DISTINCT doc_id, ticker FROM '{nightly.output}/events/*.parquet' ORDER BY 1"
    assert duckdb.sql(query).fetchall() == [("1", None), ("2", "600519")]


def test_a_long_ledger_is_summed(nightly, articles):
    path = nightly.write("a.jsonl", articles([1]))
    for night in range(25):
        path = path.rename(nightly.corpus / f"{night}.jsonl")
        nightly.run()
    assert len(list(nightly.output.glob("_ceevent/ledger/*"))) < 10
    nightly.write(path.name, articles([1], seed=1))
    assert nightly.run()["replaced"] == 1


@pytest.mark.parametrize("page", ["nightly.md", "output.md", "counting.md"])
def test_the_manuals_queries_run(nightly, articles, monkeypatch, page):
    extra = {"ticker": "600519", "date": "2026-01-05"}
    records = [*articles(range(3), 4), {"text": "远帆科技拟以4.5亿元收购星桥软件。"}]
    nightly.write("a.jsonl", [*(record | extra for record in records), "{broken"])
    night = nightly.run("--keep", "ticker")["run_id"][:8]
    manual = (Path(__file__).parents[3] / "docs" / page).read_text().replace("20260105", night)
    monkeypatch.chdir(nightly.output.parent)
    examples = re.findall(r"```(sql|python)\n(.*?)```", manual, re.DOTALL)
    assert examples
    for language, code in examples:
        if language == "sql":
            assert duckdb.sql(code).fetchall(), code
        else:
            exec(code, names := {})
            assert len(names["events"]), code


def test_a_selection_narrows_the_events_and_counts_as_a_setting(nightly, articles):
    nightly.write("a.jsonl", [record | {"date": "2026-01-01"} for record in articles(range(3), 4)])
    report, everything = nightly.run(), nightly.rows("events")
    assert sum(report["events_by_status"].values()) == len(everything)
    assert report["groups"] == len({row["group_id"] for row in everything})
    assert report["dated"] == sum(bool(row["event_date"]) for row in everything)
    assert {str(row["event_date"]) for row in everything} == {"2025-12-31", "None"}

    options = "--types", "life,Disaster.earthquake", "--min-confidence", 0.6
    assert "--types was not given" in nightly.attempt(*options).err
    nightly.run(*options, "--redo")
    wanted = [
        row
        for row in everything
        if row["type"].startswith(("Life.", "Disaster.Earthquake")) and row["confidence"] >= 0.6
    ]
    assert nightly.rows("events") == wanted != []
    assert sum(nightly.column("documents", "event_count")) == len(wanted)
    assert "found no type 'Dye'" in nightly.attempt("--types", "Dye").err
