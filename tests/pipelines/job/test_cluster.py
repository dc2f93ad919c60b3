"""The one-wave mode of Flink and Dataflow, on a runner in this process."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner


@pytest.fixture
def use_cluster(monkeypatch):
    # Each bundle is also run once more, as a runner may do after a failure.
    options = ["--runner=FnApiRunner", "--direct_runner_bundle_repeat=1"]
    runner = SimpleNamespace(
        name="cluster",
        is_local=False,
        pipeline_options=lambda: nullcontext(PipelineOptions(options)),
    )
    monkeypatch.setattr("ceevent_pipelines.job.cluster.SHARE_FILES", 2)
    return lambda: monkeypatch.setattr(
        "ceevent_pipelines.job.driver.choose_runner", lambda *_: runner
    )


def test_a_cluster_gives_the_same_tables(new_nightly, articles, other_model, use_cluster):
    def three_nights(nightly):
        for number in range(3):
            nightly.write(f"{number}.jsonl", [*articles([1, 2], seed=number), "{broken"])
        nightly.run()
        nightly.write("0.jsonl", articles([2, 3], seed=9))
        (nightly.corpus / "1.jsonl").rename(nightly.corpus / "renamed.jsonl")
        assert nightly.run()["replaced"] == 1
        assert nightly.run("--model", other_model, "--redo")["redone"] == 7
        return nightly.tables()

    local = three_nights(new_nightly("local"))
    use_cluster()
    assert three_nights(new_nightly("cluster")) == local


def test_the_graph_holds_no_model_and_the_driver_reads_no_input(
    nightly, articles, use_cluster, monkeypatch
):
    graphs = []

    def submit(self, pipeline, options):
        graphs.append(pipeline.to_runner_api())
        return SimpleNamespace(wait_until_finish=lambda: "CANCELLED")

    nightly.write("a.jsonl", articles(range(2000)))
    use_cluster()
    monkeypatch.setattr(FnApiRunner, "run_pipeline", submit)
    monkeypatch.delattr("ceevent_pipelines.job.intake.read_documents")
    outcome = nightly.attempt()
    assert outcome.code == 1
    assert "CANCELLED" in outcome.err
    assert graphs[0].ByteSize() < 100_000
    assert nightly.rows("documents") == []
