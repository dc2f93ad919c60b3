"""Labelled corpora. A format is one module with a `read` function, and one line in `READERS`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ceevent_core.corpora import cec, jsonl
from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.errors import UserError

READERS = {
    ".xml": cec.read,
    ".jsonl": jsonl.read,
    ".json": jsonl.read,
}


def read_corpus(paths: Sequence[str | Path], problems: Problems) -> list[Labelled]:
    """The documents in these files and folders. Labels that cannot be used go to `problems`."""
    documents = [
        document
        for path in paths
        for file in _files(Path(path))
        for document in READERS[file.suffix.lower()](file, problems)
    ]
    if not documents:
        raise UserError(f"found no labelled documents in {', '.join(map(str, paths))}")
    return documents


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    files = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    readable = [file for file in files if file.is_file() and file.suffix.lower() in READERS]
    if not readable:
        raise UserError(f"{path}: expected a corpus in files ending in {', '.join(READERS)}")
    yield from readable
