"""The real submission path, against stand-ins for Dataflow and Cloud Storage on loopback.

Run it under runners/loopback-only as well, since Beam's defaults reach for Google's hosts.
"""

import io
import json
import os
import socket
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from ceevent_core.store import find_model

emulator = pytest.importorskip("gcp_storage_emulator.server", reason="needs the dev-gcp extra")

TEXT = "昨天下午，云南大理发生5.0级地震，造成3人死亡。"
# Knows only what was submitted: the graph, the options and the staged package.
WORKER = """
import json, sys, ceevent_pipelines
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability.api import beam_runner_api_pb2
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

assert ceevent_pipelines.__file__.startswith(sys.argv[1])
FileSystems.set_options(PipelineOptions([], **json.loads(sys.argv[2])))
graph = beam_runner_api_pb2.Pipeline.FromString(sys.stdin.buffer.read())
for environment in graph.components.environments.values():
    environment.urn = "beam:env:embedded_python:v1"
    del environment.dependencies[:]
FnApiRunner().run_via_runner_api(graph, PipelineOptions([])).wait_until_finish()
"""


class Dataflow(BaseHTTPRequestHandler):
    """Runs a job as it is submitted, then reports its state."""

    def do_POST(self):
        server = self.server
        server.path = self.path
        server.job = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.done = run_worker(server.job, server.bucket, server.site)
        self.do_GET()

    def do_GET(self):
        state = "JOB_STATE_DONE" if self.server.done else "JOB_STATE_FAILED"
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"id": "1", "currentState": state}).encode())


def read(bucket, url):
    return bucket.blob(url.removeprefix("gs://news/")).download_as_bytes()


def staged_graph(job, bucket):
    return read(bucket, job["environment"]["sdkPipelineOptions"]["options"]["pipelineUrl"])


def run_worker(job, bucket, site):
    options = job["environment"]["sdkPipelineOptions"]["options"]
    staging = options["pipelineUrl"].rpartition("/")[0]
    for name in read(bucket, f"{staging}/extra_packages.txt").decode().split():
        zipfile.ZipFile(io.BytesIO(read(bucket, f"{staging}/{name}"))).extractall(site)
    command = [sys.executable, "-c", WORKER, site, json.dumps(options)]
    environment = os.environ | {"PYTHONPATH": str(site)}
    graph = staged_graph(job, bucket)
    return not subprocess.run(command, input=graph, env=environment, cwd=site).returncode


@pytest.fixture
def cloud(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    for name, value in {
        "STORAGE_EMULATOR_HOST": f"http://127.0.0.1:{port}",
        "NO_GCE_CHECK": "true",
        "GCE_METADATA_HOST": f"127.0.0.1:{port}",
        "GCE_METADATA_IP": f"127.0.0.1:{port}",
        "CLOUDSDK_CONFIG": str(tmp_path),
        "no_proxy": "127.0.0.1,localhost",
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("GOOGLE_APPLICATION_CREDENTIALS", raising=False)
    storage = emulator.create_server("127.0.0.1", port, in_memory=True, default_bucket="news")
    with storage, HTTPServer(("127.0.0.1", 0), Dataflow) as server:
        client = import_module("google.cloud.storage").Client.create_anonymous_client()
        server.bucket, server.site = client.bucket("news"), tmp_path / "site"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_submitted_job_runs_on_what_was_shipped(cloud):
    lines = f'{{"id": 1, "text": "{TEXT}"}}\nbroken\n'
    cloud.bucket.blob("corpus/新闻.jsonl").upload_from_string(lines.encode("gbk"))
    model = find_model("news")  # as a folder, like a user's own model
    command = [
        *[Path(sys.executable).with_name("ceevent"), "extract", "gs://news/corpus"],
        *["--output=gs://news/out", f"--model={model}", "--runner=DataflowRunner"],
        *["--project=a-project", "--region=asia-east1", "--temp_location=gs://news/temp"],
        *["--sdk_container_image=registry.invalid/ceevent:1", "--no_auth"],
        f"--dataflow_endpoint=http://localhost:{cloud.server_port}",
    ]
    subprocess.run(command, check=True, timeout=200)

    assert cloud.path.startswith("/v1b3/projects/a-project/locations/asia-east1/jobs")
    [pool] = cloud.job["environment"]["workerPools"]
    images = {image["containerImage"] for image in pool["sdkHarnessContainerImages"]}
    assert images == {"registry.invalid/ceevent:1"}
    graph = staged_graph(cloud.job, cloud.bucket)
    assert len(graph) < 200_000 < sum(file.stat().st_size for file in model.iterdir())

    def column(table, name):
        blobs = cloud.bucket.list_blobs(prefix=f"out/{table}/")
        tables = (pq.read_table(io.BytesIO(blob.download_as_bytes())) for blob in blobs)
        return [value for rows in tables for value in rows[name].to_pylist()]

    assert column("documents", "text") == [TEXT]
    assert column("rejects", "raw") == ["broken"]
    assert "地震" in column("events", "trigger")
