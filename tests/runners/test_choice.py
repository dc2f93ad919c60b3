"""Mistakes show before submission, in one line."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from apache_beam.options.pipeline_options import PipelineOptions

from ceevent_core.errors import UserError
from ceevent_runners import choose_runner

LOCAL, REMOTE = ["corpus", "events"], ["gs://news/corpus", "gs://news/events"]
DATAFLOW = "--runner=DataflowRunner --project=a-project --region=r --temp_location=gs://news/temp"
FLINK = f"--runner=FlinkRunner --job_server_java_launcher={sys.executable}"


def options_of(arguments, paths):
    return PipelineOptions(choose_runner(arguments.split(), paths).beam_args).get_all_options()


def test_a_plain_run_imports_neither_beam_nor_nlp():
    code = "import sys, ceevent_runners as r; assert r.choose_runner([], ['a']).is_local"
    modules = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"])
    assert not {"apache_beam", "jieba", "numpy"} & set(modules.decode().split())


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("--runner direct --s3_secret_access_key=made-up", "DirectRunner"),
        (f"{FLINK} --runner=flink --max_bundle_size=5", "FlinkRunner"),
        ("--runner=Portable --job_endpoint=[::1]:1 --environment_type=LOOPBACK", "PortableRunner"),
    ],
)
def test_runners_that_reach_local_paths(arguments, name):
    runner = choose_runner(arguments.split(), LOCAL)
    assert (runner.name, runner.is_local) == (name, name == "DirectRunner")
    assert "made-up" not in repr(runner)


@pytest.mark.parametrize(
    ("arguments", "paths", "message"),
    [
        ("--runer=flink", LOCAL, r"unknown option --runer; did you mean --runner\?"),
        ("--runner=direct --par=2", LOCAL, "unknown option --par "),
        ("more.csv", LOCAL, "unexpected argument 'more.csv'"),
        ("--runner=Spark", LOCAL, "unsupported runner 'Spark'"),
        ("--parallelism=two", LOCAL, "--parallelism: invalid int"),
        ("--direct_num_workers=4", LOCAL, "use --workers"),
        ("--flink_master=localhost:1", LOCAL, "no effect without --runner=FlinkRunner"),
        (f"{FLINK} --streaming", LOCAL, "--streaming is not supported"),
        (f"{FLINK} --flink_version=1.14", LOCAL, r"'1\.14' \(choose from .*1\.20"),
        (f"{FLINK} --job_server_java_launcher=no-such-java", LOCAL, "needs Java"),
        (f"{FLINK} --flink_job_server_jar=absent.jar", LOCAL, "no such file, absent.jar"),
        (
            f"{FLINK} --job_endpoint=flink.invalid:1",
            LOCAL,
            "corpus is a local path.*other machines",
        ),
        (f"{FLINK} --flink_master=localhost:1", LOCAL, "corpus is a local path.*in Docker"),
        (f"{FLINK} --job_endpoint=flink.invalid:1 --environment_type=LOOPBACK", REMOTE, "LOOPBACK"),
        (f"{FLINK} --environment_type=EXTERNAL", LOCAL, "external_service_address is required"),
        ("--runner=PortableRunner", REMOTE, "needs --job_endpoint"),
        ("--runner=Dataflow --temp_location=gs://a/b", REMOTE, "needs --project=ID and --region"),
        (DATAFLOW, [REMOTE[0], "events"], "cannot reach events"),
        (f"{DATAFLOW} --temp_location=/tmp", REMOTE, "--temp_location must be"),
        (f"{DATAFLOW} --staging_location=gs://news", REMOTE, "--staging_location must be"),
        (f"{DATAFLOW} --template_location=gs://news/t", REMOTE, "not supported"),
    ],
)
def test_mistakes(arguments, paths, message):
    with pytest.raises(UserError, match=message) as caught:
        choose_runner(arguments.split(), paths)
    assert "\n" not in str(caught.value)


def test_dataflow_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "apache_beam.runners.dataflow.internal.apiclient", None)
    with pytest.raises(UserError, match=r"\[gcp\] extra"):
        choose_runner(DATAFLOW.split(), REMOTE)


@pytest.mark.parametrize(
    "arguments",
    [
        "--s3_secret_access_key=made-up",
        "--aws_session_token made-up",
        "--azure_connection_string=made-up",
        "--s3_endpoint_url=http://me:made-up@localhost:1",
        "--environment_option=process_variables=AWS_SECRET_ACCESS_KEY=made-up",
        "--s3_secret_acess_key made-up",
        "--s3_secret_access_key= made-up",
    ],
)
def test_credentials_reach_neither_a_cluster_nor_the_message(arguments, caplog):
    with pytest.raises(UserError) as caught:
        choose_runner(f"{FLINK} {arguments}".split(), LOCAL)
    assert "made-up" not in f"{caught.value}{caplog.text}"


@pytest.fixture
def flink():
    """Answers as a JobManager of `flink.version` would."""

    class Config(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"flink-version": self.server.version}).encode())

    with HTTPServer(("127.0.0.1", 0), Config) as server:
        server.arguments = f"{FLINK} --flink_master=localhost:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_cluster_is_asked_for_its_version(flink):
    flink.version = "1.20.3"
    assert options_of(flink.arguments, REMOTE)["flink_version"] == "1.20"
    with pytest.raises(UserError, match=r"runs Flink 1\.20; leave --flink_version out"):
        options_of(f"{flink.arguments} --flink_version=2.2", REMOTE)
    flink.version = "1.16.1"
    with pytest.raises(UserError, match=r"runs Flink 1\.16; supported are"):
        options_of(flink.arguments, REMOTE)
    flink.version = None
    with pytest.raises(OSError, match="no Flink answers at localhost"):
        options_of(flink.arguments, REMOTE)


def test_the_users_options_beat_our_defaults():
    arguments = "--runner=Portable --job_endpoint=localhost:1"
    assert options_of(arguments, REMOTE)["sdk_worker_parallelism"] == "0"
    assert (
        options_of(f"{arguments} --sdk_worker_parallelism=3", REMOTE)["sdk_worker_parallelism"]
        == "3"
    )


def test_a_failed_job_is_one_line():
    runner = choose_runner(["--runner=Flink", "--job_endpoint=localhost:1"], REMOTE)
    quoted = (
        'Pipeline failed: Traceback (most recent call last):\n  File "a.py"\nMemoryError: 2 GB\n'
    )
    with pytest.raises(OSError, match=r"failed: MemoryError: 2 GB$"), runner.pipeline_options():
        raise RuntimeError(f"{quoted}\n\tat java.lang.Thread.run\n")
