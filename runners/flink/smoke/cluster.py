"""A standalone Flink on loopback: a JobManager, two TaskManagers and a pool of Python workers."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

import requests
from processes import running, wait_for

JOB_MANAGER = "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint"
TASK_MANAGER = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner"
# Flink's start scripts would derive the memory sizes.
CONFIG = """
jobmanager.rpc.address: localhost
jobmanager.rpc.port: {rpc_port}
jobmanager.bind-host: localhost
rest.address: localhost
rest.bind-address: localhost
rest.port: {rest_port}
restart-strategy.type: fixed-delay
restart-strategy.fixed-delay.attempts: 10
heartbeat.interval: 2000
io.tmp.dirs: {folder}
web.tmpdir: {folder}
metrics.fetcher.update-interval: 200
web.refresh-interval: 200
taskmanager.host: localhost
taskmanager.bind-host: localhost
taskmanager.numberOfTaskSlots: 1
taskmanager.cpu.cores: 1
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.task.heap.size: 1g
taskmanager.memory.task.off-heap.size: 256m
taskmanager.memory.managed.size: 256m
taskmanager.memory.network.min: 64m
taskmanager.memory.network.max: 64m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m
"""
# Beam's own command for this listens on every interface.
WORKER_POOL = """
import sys
from apache_beam.runners.worker.worker_pool_main import BeamFnExternalWorkerPoolServicer as Pool
Pool.start(use_process=True, port=int(sys.argv[1]))[1].wait_for_termination()
"""


class Cluster:
    def __init__(self, jars: Path, folder: Path, stack: ExitStack) -> None:
        self._jars, self._folder, self._stack, self._numbers = jars, folder, stack, count()
        rpc_port, rest_port, pool_port = _free_ports(3)
        self._address = f"localhost:{rest_port}"
        self.beam_args = [
            f"--flink_master={self._address}",
            "--environment_type=EXTERNAL",
            f"--environment_config=localhost:{pool_port}",
        ]
        config = CONFIG.format(rpc_port=rpc_port, rest_port=rest_port, folder=folder)
        (folder / "flink-conf.yaml").write_text(config)
        self._start_java(JOB_MANAGER)
        self._task_managers = [self._start_java(TASK_MANAGER) for _ in range(2)]
        self._pool = self._start([sys.executable, "-c", WORKER_POOL, str(pool_port)], "workers")
        wait_for("two TaskManagers", lambda: self._get("overview").get("taskmanagers") == 2)

    def is_extracting(self) -> bool:
        """Whether documents have reached the step that runs the model."""
        steps = self._newest_job().get("vertices", ())
        return any(
            "ExtractBatches" in step["name"]
            and step["status"] == "RUNNING"
            and step["metrics"]["read-records"]
            for step in steps
        )

    def restarts(self) -> int:
        history = self._get(f"jobs/{self._newest_job()['jid']}/exceptions")["exceptionHistory"]
        return len(history["entries"])

    def kill_task_manager(self) -> None:
        """Another takes its place, as it would on Kubernetes or YARN."""
        self._task_managers.pop(0).kill()
        self._task_managers.append(self._start_java(TASK_MANAGER))

    def kill_worker(self) -> None:
        newest = subprocess.check_output(["pgrep", "--newest", "--parent", str(self._pool.pid)])
        os.kill(int(newest), signal.SIGKILL)

    def _start_java(self, main: str) -> subprocess.Popen:
        command = ["java", "-cp", f"{self._jars}/*", main, "--configDir", str(self._folder)]
        return self._start(command, main.rpartition(".")[2])

    def _start(self, command: list[str], name: str) -> subprocess.Popen:
        log = self._folder / f"{name}-{next(self._numbers)}.log"
        return self._stack.enter_context(running(command, log))

    def _newest_job(self) -> dict[str, Any]:
        jobs = sorted(self._get("jobs/overview")["jobs"], key=lambda job: job["start-time"])
        return self._get(f"jobs/{jobs[-1]['jid']}") if jobs else {}

    def _get(self, path: str) -> dict[str, Any]:
        try:
            return requests.get(f"http://{self._address}/{path}", timeout=30).json()
        except requests.ConnectionError:  # it is still starting
            return {}


def _free_ports(number: int) -> list[int]:
    with ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("localhost", 0))) for _ in range(number)
        ]
        return [server.getsockname()[1] for server in servers]
