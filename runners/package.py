"""The running ceevent as a wheel, so that workers get the driver's code and bundled models.

It is packed from the imported folders: an installed package has no setup.py to build from.
"""

import hashlib
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PACKAGES = ("ceevent_core", "ceevent_schemas", "ceevent_pipelines", "ceevent_runners")


def build_wheel(folder: Path) -> Path:
    installed = metadata.distribution("ceevent")
    name = f"ceevent-{installed.version}"
    headers = ["Metadata-Version: 2.1", "Name: ceevent", f"Version: {installed.version}"]
    headers += [f"Requires-Dist: {r}" for r in installed.requires or () if "extra ==" not in r]
    files = dict(_package_files())
    files[f"{name}.dist-info/METADATA"] = "\n".join([*headers, ""]).encode()
    files[f"{name}.dist-info/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: ceevent\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    record = f"{name}.dist-info/RECORD"
    rows = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()

    wheel = folder / f"{name}-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        for path, data in files.items():
            # ZipInfo has a fixed time, so the same code gives the same bytes, which runners cache.
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED, compresslevel=1)
    return wheel


def _package_files() -> Iterator[tuple[str, bytes]]:
    for package in PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        root = Path(spec.origin).parent
        for path in sorted(root.rglob("*")):
            parts = path.relative_to(root).parts
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                yield "/".join([package, *parts]), path.read_bytes()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
