import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from ceevent_core.store import bundled_models
from ceevent_runners.package import build_wheel

ROOT = Path(__file__).parents[2]
NOT_COMMITTED = (".*", "build", "out", "*.egg-info", "__pycache__")
IN_A_WORKER = """
import pathlib, ceevent_core, ceevent_runners.package as package
print(package.__file__)
print(ceevent_core.load_model("emergency").extract("昨天，云南大理发生地震。")[0].trigger)
package.build_wheel(pathlib.Path())
"""


def install(source, site):
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run(
        [*pip, "--disable-pip-version-check", "--no-build-isolation", "--target", site, source],
        check=True,
    )
    return {path.relative_to(site) for path in site.glob("ceevent_*/**/*")}


def test_setup_py_packs_every_file_that_the_checkout_runs_on(tmp_path):
    shutil.copytree(ROOT, tmp_path / "clone", ignore=shutil.ignore_patterns(*NOT_COMMITTED))
    shipped = install(build_wheel(tmp_path), tmp_path / "shipped")
    left_out = shipped - install(tmp_path / "clone", tmp_path / "built")
    assert {path.parts[0] for path in left_out} == {"ceevent_runners"}  # its scripts and images


def test_the_shipped_wheel_installs_extracts_and_ships_itself(tmp_path):
    (tmp_path / "first").mkdir()
    wheel, site = build_wheel(tmp_path / "first"), tmp_path / "site"
    install(wheel, site)

    [installed] = metadata.distributions(path=[str(site)])
    assert any(requirement.startswith("jieba") for requirement in installed.requires)
    assert sorted(path.name for path in site.glob("ceevent_core/bundled/*")) == bundled_models()
    output = subprocess.check_output(
        [sys.executable, "-c", IN_A_WORKER],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    assert output.splitlines() == [str(site / "ceevent_runners/package.py"), "地震"]
    assert (tmp_path / wheel.name).read_bytes() == wheel.read_bytes()
