"""One input file as the formats see it: unpacked, and decoded if they ask for text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from posixpath import basename, splitext
from typing import BinaryIO

from ceevent_core.decoding import BOM, detect_encoding
from ceevent_pipelines.readers import compression, limits
from ceevent_pipelines.readers.records import ReadOptions, Reason, Unusable

HEAD_BYTES = 1 << 15

# Bytes that do not decode become lone surrogates, which cost their record and not the file.
# Python's own "surrogateescape" gives up on the low bytes of UTF-16 and GB18030.
MARK_BAD_BYTES = "ceevent.mark"
SURROGATE = re.compile("[\ud800-\udfff]")
SHOW_BAD_BYTES = {0xDC00 + byte: f"\\x{byte:02x}" for byte in range(256)}  # Parquet can hold that


def _mark_bad_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error(MARK_BAD_BYTES, _mark_bad_bytes)


class InputFile:
    """A format reads it once, through one of `blocks`, `text()` and `lines()`."""

    def __init__(
        self,
        stream: BinaryIO,
        source: str,
        options: ReadOptions,
        on_encoding: Callable[[str], None],
    ) -> None:
        self.source, self.options = source, options
        self._on_encoding = on_encoding
        self.stem, self.suffix = splitext(basename(source))
        if self.suffix.lower() in compression.SUFFIXES:
            self.stem, self.suffix = splitext(self.stem)
        blocks = compression.read_blocks(stream)
        first = next(blocks, b"")
        self.head = first[:HEAD_BYTES]
        self.blocks = chain([first], blocks)

    @cached_property
    def encoding(self) -> str:
        encoding = codecs.lookup(self.options.encoding or detect_encoding(self.head)).name
        self._on_encoding(encoding)
        return encoding

    @cached_property
    def preview(self) -> str:
        """The start of the text, to tell its layout from."""
        return self.head.decode(self.encoding, MARK_BAD_BYTES).removeprefix(BOM)

    def not_decodable(self) -> Unusable:
        detail = f"not valid {self.encoding}; if the file is in another encoding, give --encoding"
        return Unusable(Reason.BAD_BYTES, detail)

    def text(self) -> io.TextIOWrapper:
        stream = io.BufferedReader(compression.BlockStream(self.blocks))
        return io.TextIOWrapper(stream, self.encoding, MARK_BAD_BYTES, newline="")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines with their ends. One past the record limit is cut just after it."""
        text, number, most = self.text(), 0, limits.RECORD_CHARACTERS
        while line := text.readline(most + 2):
            number += 1
            # Files joined with `cat` have a BOM at the start of each.
            yield number, line if len(line) > most else line.removeprefix(BOM)
            while len(line) > most and not line.endswith(("\n", "\r")):
                line = text.readline(most + 2)
