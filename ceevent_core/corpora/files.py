"""Corpus files as text or as XML."""

import gzip
import zlib
from pathlib import Path
from xml.etree import ElementTree

from ceevent_core.decoding import read_text
from ceevent_core.errors import UserError


class _Gzipped(type(Path())):  # type: ignore[misc]
    def read_bytes(self) -> bytes:
        try:
            return gzip.decompress(super().read_bytes())
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise UserError(f"{self}: the gzip file is cut short or damaged ({error})") from None


def read_unpacked(path: Path) -> str:
    return read_text(_Gzipped(path) if path.suffix.lower() == ".gz" else path)


def read_xml(path: Path) -> ElementTree.Element:
    """The bytes decide the encoding, since editors leave the declaration as it was."""
    try:
        return ElementTree.fromstring(read_text(path).lstrip())
    except ElementTree.ParseError as error:
        raise UserError(f"{path}: not well-formed XML: {error}") from None
