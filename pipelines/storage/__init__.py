"""Files on a disk, on S3, on Cloud Storage and, for reading, on any other Beam file system."""

from pathlib import Path

from ceevent_pipelines.storage.disk import Disk
from ceevent_pipelines.storage.store import Entry, Store

__all__ = ["Entry", "Store", "absolute", "is_remote", "store_of"]


def is_remote(path: str) -> bool:
    return "://" in path


def absolute(path: str) -> str:
    """One spelling for each place. A link to a file keeps its name, which tells the format."""
    if is_remote(path):
        return path.rstrip("/")
    local = Path(path).expanduser()
    return str(local.resolve() if local.is_dir() else local.parent.resolve() / local.name)


def store_of(path: str) -> Store:
    if not is_remote(path):
        return Disk()
    from ceevent_pipelines.storage.remote import remote_store  # imports Beam, which takes seconds

    return remote_store(path)
