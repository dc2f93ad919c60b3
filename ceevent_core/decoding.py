"""Bytes into text, for the encodings that Chinese is saved in."""

from collections.abc import Callable
from pathlib import Path

import chardet

from ceevent_core.errors import UserError

# GB18030 contains GBK, and Big5-HKSCS contains Big5.
ENCODINGS = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
BOM = "\ufeff"


def detect_encoding(sample: bytes) -> str:
    """The codec of a file that starts with `sample`: UTF-8 unless the bytes say otherwise."""
    found = chardet.detect(
        sample, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )["encoding"]
    return "utf-8" if found is None or found == "ascii" else found


def read_text(path: Path, unpack: Callable[[bytes], bytes] = bytes) -> str:
    """A whole file without its BOM. Line ends stay as they are, so offsets into it hold."""
    try:
        data = unpack(path.read_bytes())
        return data.decode(detect_encoding(data)).removeprefix(BOM)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path}, line {line}: not valid {error.encoding}; "
            "expected undamaged UTF-8, UTF-16, GB18030 or Big5 text"
        ) from error
