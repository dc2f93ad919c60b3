"""Object stores on loopback, each with a bucket called `news`."""

import base64
import itertools
import json
import os
import re
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest


@pytest.fixture(scope="module")
def s3_server(tmp_path_factory):
    """A real S3 server on loopback, which the environment then points to."""
    boto3 = pytest.importorskip("boto3")
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS's `weed` on the PATH")
    folder = tmp_path_factory.mktemp("s3")
    services = ("master", "volume", "filer", "s3")
    names = [f"{service}.port{suffix}" for service in services for suffix in ("", ".grpc")]
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in names]
    ports = {name: held.getsockname()[1] for name, held in zip(names, sockets, strict=True)}
    for held in sockets:
        held.close()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
            "AWS_ACCESS_KEY_ID": "made-up",
            "AWS_SECRET_ACCESS_KEY": "made-up-secret",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "no_proxy": "127.0.0.1",
        }.items():
            patch.setenv(name, value)
        command = [
            *["weed", "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"],
            *["-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0", "-master.telemetry=false"],
            *["-master.volumeSizeLimitMB=64", "-volume.max=100", "-master.peers=none"],
            *(f"-{name}={port}" for name, port in ports.items()),
        ]
        with (folder / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            _wait_for_port(ports["s3.port"])
            boto3.Session().client("s3").create_bucket(Bucket="news")
            yield
        finally:
            server.kill()
            server.wait()


def _wait_for_port(port):
    for _ in range(600):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    pytest.fail("the S3 server did not start")


class CloudStorage(BaseHTTPRequestHandler):
    """A stand-in for the few calls of the JSON API that the job makes, with their preconditions."""

    def handle_call(self):
        url, objects = urlsplit(self.path), self.server.objects
        query = dict(parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        names = [unquote(name) for name in re.findall("/o/([^/]+)", url.path)]
        if url.path.startswith("/upload"):
            boundary = b"\r\n--" + self.headers.get_param("boundary").encode()
            about, data = (part.partition(b"\r\n\r\n")[2] for part in body.split(boundary)[:2])
            return self.put(json.loads(about)["name"], data, query.get("ifGenerationMatch"))
        if not names:
            found = (name for name in sorted(objects) if name.startswith(query.get("prefix", "")))
            return self.answer(200, {"name": "news", "items": [objects[n][0] for n in found]})
        if names[0] not in objects:
            return self.answer(404, {})
        about, data = objects[names[0]]
        if self.command == "DELETE":
            return self.answer(200, objects.pop(names[0])[0])
        if self.command == "POST":
            return self.put(names[1], data, None)
        if query.get("alt") != "media":
            return self.answer(200, about)
        start, end = re.match(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "bytes=0-")).groups()
        data = data[int(start) : int(end) + 1 if end else None]
        return self.answer(206 if data else 416, data)

    do_GET = do_POST = do_DELETE = handle_call

    def put(self, name, data, expected):
        import google_crc32c

        old = self.server.objects.get(name, [{"generation": "0"}])[0]
        if expected not in (None, old["generation"]):
            return self.answer(412, {})
        about = {
            "name": name,
            "size": str(len(data)),
            "generation": str(next(self.server.generations)),
            "crc32c": base64.b64encode(google_crc32c.Checksum(data).digest()).decode(),
        }
        self.server.objects[name] = about, data
        return self.answer(200, about)

    def answer(self, status, content):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def gs_server():
    with (
        HTTPServer(("127.0.0.1", 0), CloudStorage) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        address = f"127.0.0.1:{server.server_port}"
        patch.setenv("STORAGE_EMULATOR_HOST", f"http://{address}")
        patch.setenv("NO_GCE_CHECK", "true")
        patch.setenv("GCE_METADATA_HOST", address)
        patch.setenv("GCE_METADATA_IP", address)
        patch.setenv("no_proxy", "127.0.0.1")
        pytest.importorskip("google.cloud.storage")
        server.objects, server.generations = {}, itertools.count(1)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
        server.shutdown()
