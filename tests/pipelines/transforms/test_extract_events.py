import datetime
import re
from pathlib import Path

import apache_beam as beam
import pytest
from apache_beam.metrics.metric import MetricsFilter
from apache_beam.testing.util import assert_that, equal_to, is_empty

from ceevent_core.errors import UserError
from ceevent_pipelines import ExtractEvents
from ceevent_pipelines.models import ModelRef
from ceevent_runners.direct import new_pipeline


def check(rows, label, columns, expected):
    found = rows | label >> beam.Map(lambda row: tuple(row[name] for name in columns))
    assert_that(found, equal_to(expected), label=f"Check{label}")


def spans(records):
    model = ModelRef.find("news").load()
    return [(r["id"], e.start, e.end, e.type) for r in records for e in model.extract(r["text"])]


SPAN = ("doc_id", "start", "end", "type")


def test_events_can_be_selected(articles):
    records = articles([1, 2], 5)
    expected = [span for span in spans(records) if span[-1] == "Life.Die"]
    with new_pipeline([]) as pipeline:
        tables = pipeline | beam.Create(records) | ExtractEvents(types=["die"])
        check(tables.events, "Events", SPAN, expected)
    with pytest.raises(UserError, match="from 0 to 1"):
        ExtractEvents(min_confidence=80)


def test_dicts_in_and_dicts_out(articles):
    good = [record | {"Date": "2026年1月5日", "ticker": 7} for record in articles([1, 2])]
    pipeline = new_pipeline([])
    records = pipeline | beam.Create([*good, {"body": "地震"}, "地震"])
    tables = records | ExtractEvents("news", keep=["ticker"])
    check(tables.events, "Events", SPAN, spans(good))
    day = datetime.date(2026, 1, 5)
    check(tables.documents, "Documents", ["doc_date", "ticker"], [(day, "7")] * 2)
    check(tables.rejects, "Rejects", ["reason"], [("no_text",), ("bad_row",)])

    counters = pipeline.run().metrics().query(MetricsFilter().with_namespace("ceevent"))["counters"]
    assert {counter.key.metric.name: counter.committed for counter in counters} == {
        "documents": 2,
        "events": len(spans(good)),
        "rejects": 2,
        "characters": sum(len(record["text"]) for record in good),
    }


def test_long_documents_with_one_id_are_split_and_never_merge(articles, monkeypatch):
    monkeypatch.setattr("ceevent_pipelines.transforms.stages.BATCH_CHARACTERS", 3000)
    monkeypatch.setattr("ceevent_pipelines.transforms.records.BATCH_CHARACTERS", 3000)
    records = articles([1]) + articles([1, 1], 700)
    model, scored = ModelRef.find("news").load(), []
    score = model.score
    expected = spans(records)
    monkeypatch.setattr(model, "score", lambda piece: scored.append(len(piece)) or score(piece))
    with new_pipeline([]) as pipeline:
        tables = pipeline | beam.Create(records) | ExtractEvents()
        check(tables.events, "Events", SPAN, expected)
        assert_that(tables.rejects, is_empty())
    assert max(scored) < len(records[-1]["text"])


@pytest.mark.parametrize("stage", ["score", "solve", "assemble"])
def test_a_document_that_raises_does_not_sink_its_batch(articles, monkeypatch, stage):
    good, poison = articles([1, 2]), {"id": "bad", "text": "毒" * 500}
    model, expected = ModelRef.find("news").load(), spans(good)
    original = getattr(model, stage)

    def choke_on_poison(*arguments):
        if "毒" in (str(arguments[1]) if stage == "assemble" else arguments[0].text):
            raise ValueError("choked")
        return original(*arguments)

    monkeypatch.setattr(model, stage, choke_on_poison)
    with new_pipeline([]) as pipeline:
        tables = pipeline | beam.Create([good[0], poison, good[1]]) | ExtractEvents()
        check(tables.events, "Events", SPAN, expected)
        check(tables.rejects, "Rejects", ["reason", "raw"], [("model_error", poison["text"])])
        failed = tables.documents | beam.Filter(lambda row: row["event_count"] is None)
        check(failed, "Failed", ["doc_id"], [("bad",)])


def test_the_manuals_pipelines_run(capsys):
    manual = (Path(__file__).parents[3] / "docs/beam.md").read_text()
    names = {}
    for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(code, names)
        assert "地震" in capsys.readouterr().out
