"""Corpus files as text or as XML."""

import gzip
import zlib
from pathlib import Path
from xml.etree import ElementTree

from ceevent_core.decoding import read_text
from ceevent_core.errors import UserError


def read_unpacked(path: Path) -> str:
    try:
        return read_text(path, gzip.decompress if path.suffix.lower() == ".gz" else bytes)
    except (EOFError, zlib.error) as error:
        raise UserError(f"{path}: the gzip file is cut short or damaged ({error})") from None


def read_xml(path: Path) -> ElementTree.Element:
    """The bytes decide the encoding, since editors leave the declaration as it was."""
    try:
        return ElementTree.fromstring(read_text(path).lstrip())
    except ElementTree.ParseError as error:
        raise UserError(f"{path}: not well-formed XML: {error}") from None
