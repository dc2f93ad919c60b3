"""The files behind the command's arguments."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from ceevent_core.errors import UserError
from ceevent_pipelines.storage import Entry, absolute, is_remote, store_of

_MARKERS = re.compile(r"/(_SUCCESS|_metadata|_common_metadata|Thumbs\.db|desktop\.ini)$")


def list_input(arguments: Sequence[str], output: str) -> list[Entry]:
    """Each file once, and none from the output folder, which may lie inside the input."""
    found: dict[str, Entry] = {}
    for argument in arguments:
        entries = (
            entry
            for entry in _expand(absolute(argument), argument)
            if not entry.path.startswith(f"{output}/") and not _MARKERS.search(entry.path)
        )
        if not _add(found, entries) and not _is_empty_folder(absolute(argument), output):
            raise UserError(f"no input file matches {argument}")
    # A link such as latest.jsonl is not a second file.
    return [
        entry
        for path, entry in sorted(found.items())
        if is_remote(path) or (target := os.path.realpath(path)) == path or target not in found
    ]


def _add(found: dict[str, Entry], entries: Iterable[Entry]) -> bool:
    added = {entry.path: entry for entry in entries}
    found |= added
    return bool(added)


def _is_empty_folder(path: str, output: str) -> bool:
    """An inbox that has been emptied is no mistake, once the output exists."""
    return path != output and os.path.isdir(path) and store_of(output).exists(output)  # noqa: PTH112


def _expand(path: str, argument: str) -> Iterator[Entry]:
    """Takes the path literally, then as a pattern with literal brackets, then as a full pattern."""
    store = store_of(path)
    if store.exists(path) or not re.search(r"[*?\[]", argument):
        return store.files(path)
    literal_brackets = path.replace("[", "[[]")
    if any(store.match(literal_brackets)):
        return store.match(literal_brackets)
    # The working directory is no part of the pattern, whatever its name holds.
    folder = os.path.commonpath([path, os.getcwd()]) if not is_remote(path) else ""  # noqa: PTH109
    return store.match(folder.replace("[", "[[]") + path.removeprefix(folder))
