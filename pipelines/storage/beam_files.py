"""Any other Beam file system, such as hdfs:// and azfs://. Without a lock, it is only read."""

import glob
from collections.abc import Iterator
from typing import Any, BinaryIO, NoReturn

from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from ceevent_core.errors import UserError
from ceevent_pipelines.storage.objects import ObjectStore
from ceevent_pipelines.storage.store import Entry


class BeamFiles(ObjectStore):
    def __init__(self, scheme: str) -> None:
        try:
            self._files = FileSystems.get_filesystem(f"{scheme}://")
        except (ValueError, OSError) as error:
            raise UserError(f"cannot use {scheme}:// paths: {error}") from None

    def with_prefix(self, prefix: str) -> Iterator[Entry]:
        [found] = self._files.match([f"{glob.escape(prefix)}**"])
        for file in sorted(found.metadata_list, key=lambda file: file.path):
            yield Entry(file.path, file.size_in_bytes, str(file.last_updated_in_seconds))

    def open_object(self, path: str) -> BinaryIO:
        return self._files.open(path, compression_type=CompressionTypes.UNCOMPRESSED)

    def _refuse(self, path: str, *_: Any) -> NoReturn:
        raise UserError(f"cannot write {path}: the output must be local, on s3:// or on gs://")

    write = move = delete = lock = _refuse  # type: ignore[assignment]
