"""Google Cloud Storage, through one client that Beam's options configure.

Beam's file system writes unconditionally, and takes a path to be deleted for a pattern.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any, BinaryIO

from apache_beam.io.gcp.gcsio import GcsIO, create_storage_client
from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions
from google.api_core.exceptions import NotFound, PreconditionFailed

from ceevent_pipelines.storage.lease import Lease
from ceevent_pipelines.storage.objects import ObjectStore, os_errors, split
from ceevent_pipelines.storage.store import Entry


class Gcs(ObjectStore):
    def __init__(self, options: PipelineOptions) -> None:
        signs_in = not options.view_as(GoogleCloudOptions).no_auth
        self._io = GcsIO(create_storage_client(options, signs_in), options)

    def with_prefix(self, prefix: str) -> Iterator[Entry]:
        bucket, key = split(prefix)
        for blob in self._io.client.list_blobs(bucket, prefix=key):
            yield Entry(f"gs://{bucket}/{blob.name}", blob.size, str(blob.generation))

    def open_object(self, path: str) -> BinaryIO:
        return self._io.open(path)

    def write(self, path: str, data: bytes) -> None:
        with os_errors(path):
            self._blob(path).upload_from_string(data, "application/octet-stream")

    def move(self, source: str, target: str) -> None:
        if self.exists(source):
            with os_errors(target):
                self._io.copy(source, target)
            self.delete(source)

    def delete(self, path: str) -> None:
        with os_errors(path), suppress(NotFound):
            self._blob(path).delete()

    def lock(self, path: str) -> AbstractContextManager[Callable[[], None]]:
        return Lease(self, path).held()

    def write_if(self, path: str, data: bytes, stamp: str | None) -> str | None:
        blob = self._blob(path)
        with os_errors(path), suppress(PreconditionFailed):
            blob.upload_from_string(data, if_generation_match=int(stamp or 0))
            return str(blob.generation)
        return None

    def _blob(self, path: str) -> Any:
        bucket, key = split(path)
        return self._io.client.bucket(bucket).blob(key)
