"""Labelled corpora. A format is one module with a `read` function, and one line in `READERS`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ceevent_core.corpora import ace, cec, jsonl
from ceevent_core.corpora.labelled import Labelled, Problems
from ceevent_core.errors import UserError

__all__ = ["Labelled", "Problems", "read_corpus"]

Reader = Callable[[Path, Problems], Iterator[Labelled]]

# By how a file's name ends. The first match wins.
READERS: dict[str, Reader] = {
    ".apf.xml": ace.read,
    ".sgm": ace.read_source,
    ".xml": cec.read,
    **{f"{end}{gz}": jsonl.read for end in (".jsonl", ".ndjson", ".json") for gz in ("", ".gz")},
}
_OTHER_VIEWS = (".ag.xml",)  # ACE ships the same labels a second time, for its annotation tool


def read_corpus(paths: Sequence[str | Path], problems: Problems) -> list[Labelled]:
    """The documents in these files and folders. Labels that cannot be used go to `problems`."""
    files = {file.resolve(): file for path in paths for file in _files(Path(path))}.values()
    # An ACE document is read once, whichever of its two files are named.
    labelled = {str(file).lower().removesuffix(ace.SUFFIX) for file in files}
    return [
        document
        for file in files
        if not (file.suffix.lower() == ".sgm" and str(file.with_suffix("")).lower() in labelled)
        for document in READERS[_ending(file)](file, problems)
    ]


def _ending(file: Path) -> str:
    name = file.name.lower()
    return "" if name.endswith(_OTHER_VIEWS) else next(filter(name.endswith, READERS), "")


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    inside = sorted(path.rglob("*")) if path.is_dir() else [path]
    # Hidden folders hold copies, such as a notebook's checkpoints.
    visible = [f for f in inside if not any(p.startswith(".") for p in f.relative_to(path).parts)]
    readable = [file for file in visible if file.is_file() and _ending(file)]
    if not readable:
        raise UserError(f"{path}: expected a corpus in files ending in {', '.join(READERS)}")
    return readable
