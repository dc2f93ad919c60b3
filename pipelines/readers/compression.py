"""A file's content as blocks of bytes, unpacked if its first bytes say that it is compressed."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from ceevent_pipelines.readers import limits
from ceevent_pipelines.readers.records import Reason, Unusable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

OPENERS: dict[bytes, Callable[[Any], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
    b"\x50\x2a\x4d\x18": zstd.open,  # pzstd starts with a skippable frame
}
SUFFIXES = (".gz", ".gzip", ".zst", ".zstd")
# Not OSError as such: a failing disk or network says nothing about the file.
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError)
_READ_SIZE = 1 << 18


class BlockStream(io.RawIOBase):
    """Blocks as a stream. It hands out little at a time, so `consumed` is close to the truth."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block = blocks, io.BytesIO()
        self.consumed = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._block.readinto(memoryview(buffer)[:8192])):
            if (block := next(self._blocks, None)) is None:
                break
            self._block = io.BytesIO(block)
        self.consumed += size
        return size


def read_blocks(stream: BinaryIO) -> Iterator[bytes]:
    first = stream.read(_READ_SIZE)
    blocks = chain([first], iter(partial(stream.read, _READ_SIZE), b""))
    for magic, opener in OPENERS.items():
        if first.startswith(magic):
            packed = BlockStream(blocks)
            return _inflate(opener(packed), packed)
    return blocks


def _inflate(file: io.BufferedIOBase, packed: BlockStream) -> Iterator[bytes]:
    """Reads a large block ahead, so that a bomb is refused before its records are."""
    while True:
        block, start = io.BytesIO(), packed.consumed
        try:
            while block.tell() < limits.INFLATION_BLOCK and block.write(file.read1(_READ_SIZE)):
                pass
        except _DAMAGE as error:
            yield block.getvalue()
            detail = f"the compressed file is cut short or damaged ({error})"
            raise Unusable(Reason.DAMAGED_FILE, detail) from error
        if not block.tell():
            return
        limits.check_inflation(packed.consumed - start, block.tell())
        yield block.getvalue()
