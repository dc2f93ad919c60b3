"""A model's name in the job's graph, and the one copy of it in each worker process."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import ceevent_core
from ceevent_core.errors import UserError
from ceevent_core.store import MANIFEST, Manifest, bundled_models, find_model
from ceevent_pipelines.storage import absolute, is_remote, store_of

if TYPE_CHECKING:
    from ceevent_core.model import Model

_LOADING = threading.Lock()


@dataclass(frozen=True)
class ModelRef:
    location: str
    id: str
    types: tuple[str, ...]

    @classmethod
    def find(cls, location: str) -> Self:
        """From a bundled model's name, a folder or a URL."""
        with _local_folder(location) as folder:
            manifest = Manifest.read(folder)
        return cls(location, manifest.id, tuple(manifest.ontology.types))

    def load(self) -> "Model":
        with _LOADING:
            return _load(self)

    def shipped_to(self, folder: str) -> "ModelRef":
        """A reference that other machines can follow: a local model is copied to `folder`."""
        if is_remote(self.location) or self.location in bundled_models():
            return self
        for file in filter(Path.is_file, find_model(self.location).iterdir()):
            store_of(folder).write(f"{folder}/{file.name}", file.read_bytes())
        return replace(self, location=folder)


@lru_cache(maxsize=4)
def _load(reference: ModelRef) -> "Model":
    with _local_folder(reference.location) as folder:
        model = ceevent_core.load_model(folder)
    if model.id != reference.id:
        raise OSError(f"the job began with {reference.id}, but a worker found {model.id}")
    return model


@contextmanager
def _local_folder(location: str) -> Iterator[Path]:
    if not is_remote(location):
        yield find_model(location)
        return
    remote, store = absolute(location), store_of(location)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for entry in store.files(remote):
            parent, _, name = entry.path.rpartition("/")
            if parent == remote:
                (folder / name).write_bytes(store.read(entry.path))
        if not (folder / MANIFEST).exists():
            raise UserError(f"unknown model {location!r}: expected a folder that holds {MANIFEST}")
        yield folder
