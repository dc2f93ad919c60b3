"""A model is made in a hidden folder beside its output, and appears there only when it is whole."""

import shutil
from pathlib import Path

from ceevent_core.errors import UserError
from ceevent_core.recipes import Recipe
from ceevent_core.store import CARD, Manifest, digest
from ceevent_schemas.ontology import Ontology


def work_folder(output: Path) -> Path:
    return output.resolve().with_name(f".{output.resolve().name}.training")


def check_output(output: Path) -> None:
    """An earlier model may have taken hours, and a nightly job may be using it."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise UserError(f"{output} exists already; --output names a new folder for the model")


def manifest_of(
    folder: Path,
    output: Path,
    recipe: Recipe,
    ontology: Ontology,
    implied: list[tuple[int, int]],
    about: str,
) -> Manifest:
    files = {path.name: digest(path) for path in sorted(folder.iterdir())}
    description = about.partition("\n")[0].strip()
    return Manifest(output.resolve().name, recipe, ontology, implied, files, description)


def publish(folder: Path, output: Path, manifest: Manifest, card: str) -> None:
    manifest.write(folder)
    (folder / CARD).write_text(card, encoding="utf-8")
    check_output(output)
    if output.exists():
        output.resolve().rmdir()
    folder.rename(output.resolve())
    shutil.rmtree(work_folder(output))
