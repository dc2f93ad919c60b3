"""Flink: on this machine, on a cluster, or behind a job server that is already running."""

import os
import shutil
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import requests
from apache_beam.options.pipeline_options import FlinkRunnerOptions
from apache_beam.runners.portability.flink_runner import MAGIC_HOST_NAMES, FlinkRunner

from ceevent_core.errors import UserError

VERSIONS = FlinkRunnerOptions.PUBLISHED_FLINK_VERSIONS
CONF_DIR = Path(__file__).with_name("conf")


def check(options: Namespace, local_paths: Sequence[str]) -> list[str]:
    if options.runner == "PortableRunner" and not options.job_endpoint:
        raise UserError("PortableRunner needs --job_endpoint, the address of a job server")
    master = None if options.flink_master in MAGIC_HOST_NAMES else options.flink_master
    usual_workers = "LOOPBACK" if options.runner == "FlinkRunner" and not master else "DOCKER"
    workers = (options.environment_type or usual_workers).upper()
    _check_reach(local_paths, workers, addresses=[master, options.job_endpoint])

    # Python uses one core in each process, and Beam's default is one process for each machine.
    defaults = [] if workers == "LOOPBACK" else ["--sdk_worker_parallelism=0"]
    if options.job_endpoint:
        return defaults
    _check_jar(options.flink_job_server_jar)
    # A user's own settings may be for TLS, without which the cluster cannot be asked anything.
    has_settings = options.flink_conf_dir or os.environ.get("FLINK_CONF_DIR")
    if not (master and options.flink_submit_uber_jar):
        _check_java(options.job_server_java_launcher)
        defaults += [] if has_settings else [f"--flink_conf_dir={CONF_DIR}"]
    if master and not has_settings:
        defaults.append(f"--flink_version={_cluster_version(master, options)}")
    return defaults


def _check_reach(local_paths: Sequence[str], workers: str, addresses: list[str | None]) -> None:
    is_remote = not all(map(_is_this_machine, filter(None, addresses)))
    if local_paths and (is_remote or workers == "DOCKER"):
        where = "on other machines" if is_remote else "in Docker"
        raise UserError(
            f"{local_paths[0]} is a local path, which Flink's workers {where} cannot reach; "
            "use s3:// or gs://"
        )
    if is_remote and workers == "LOOPBACK":
        raise UserError(
            "a remote Flink cannot use LOOPBACK workers; give another --environment_type"
        )


def _is_this_machine(address: str) -> bool:
    host = urlsplit(FlinkRunner.add_http_scheme(address)).hostname
    return host in ("localhost", "127.0.0.1", "::1")


def _check_java(java: str) -> None:
    if not shutil.which(java):
        raise UserError(
            f"Beam's Flink job server needs Java, and {java!r} was not found; "
            "install Java 17 or give --job_endpoint"
        )


def _check_jar(jar: str | None) -> None:
    if jar and "://" not in jar and not Path(jar).is_file():
        raise UserError(f"--flink_job_server_jar: no such file, {jar}")


def _cluster_version(master: str, options: Namespace) -> str:
    """Beam assumes the newest Flink, and a job built for another fails in obscure ways."""
    try:
        answer = requests.get(f"{FlinkRunner.add_http_scheme(master)}/v1/config", timeout=20)
        version = ".".join(answer.json()["flink-version"].split(".")[:2])
    except (requests.RequestException, LookupError, TypeError, AttributeError):
        raise OSError(f"no Flink answers at {master}; --flink_master is its REST address") from None
    if version not in VERSIONS:
        raise UserError(f"{master} runs Flink {version}; supported are {', '.join(VERSIONS)}")
    if options.given.get("flink_version", version) != version:
        raise UserError(f"{master} runs Flink {version}; leave --flink_version out")
    return version
