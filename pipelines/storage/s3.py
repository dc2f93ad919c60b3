"""Amazon S3 and compatible servers, through one client that Beam's options configure.

Beam's file system builds a client for every call, ignores a failed copy and writes unconditionally.
"""

import copy
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import BinaryIO

from apache_beam.io.aws.clients.s3.boto3_client import Client
from apache_beam.io.aws.s3io import S3IO
from apache_beam.options.pipeline_options import PipelineOptions
from botocore.exceptions import ClientError

from ceevent_pipelines.storage.lease import Lease
from ceevent_pipelines.storage.objects import ObjectStore, os_errors, split
from ceevent_pipelines.storage.store import Entry

_LOST_THE_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}


class S3(ObjectStore):
    def __init__(self, options: PipelineOptions) -> None:
        self._beam_client = Client(options)
        self._client = self._beam_client.client

    def with_prefix(self, prefix: str) -> Iterator[Entry]:
        bucket, key = split(prefix)
        for page in self._client.get_paginator("list_objects_v2").paginate(
            Bucket=bucket, Prefix=key
        ):
            for item in page.get("Contents", []):
                yield Entry(f"s3://{bucket}/{item['Key']}", item["Size"], item["ETag"])

    def open_object(self, path: str) -> BinaryIO:
        # A copy, because Beam's client remembers the download that is under way.
        return S3IO(client=copy.copy(self._beam_client)).open(path)

    def write(self, path: str, data: bytes) -> None:
        with os_errors(path):
            self._client.put_object(**_address(path), Body=data)

    def move(self, source: str, target: str) -> None:
        if self.exists(source):
            with os_errors(target):
                self._client.copy_object(**_address(target), CopySource=_address(source))
            self.delete(source)

    def delete(self, path: str) -> None:
        with os_errors(path):
            self._client.delete_object(**_address(path))

    def lock(self, path: str) -> AbstractContextManager[Callable[[], None]]:
        return Lease(self, path).held()

    def write_if(self, path: str, data: bytes, stamp: str | None) -> str | None:
        condition = {"IfMatch": stamp} if stamp else {"IfNoneMatch": "*"}
        with os_errors(path):
            try:
                return self._client.put_object(**_address(path), Body=data, **condition)["ETag"]
            except ClientError as error:
                if error.response["Error"]["Code"] in _LOST_THE_RACE:
                    return None
                raise


def _address(path: str) -> dict[str, str]:
    bucket, key = split(path)
    return {"Bucket": bucket, "Key": key}
