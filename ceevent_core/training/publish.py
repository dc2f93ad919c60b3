"""A model is made in a hidden folder beside its output, and appears there only when it is whole."""

import shutil
from pathlib import Path

from ceevent_core.errors import UserError
from ceevent_core.recipes import Recipe
from ceevent_core.store import CARD, MANIFEST, Manifest, digest
from ceevent_schemas.ontology import Ontology


def work_folder(output: Path) -> Path:
    return output.resolve().with_name(f".{output.resolve().name}.training")


def check_output(output: Path) -> None:
    """Only an earlier model is ever replaced."""
    if not output.exists():
        return
    if not output.is_dir():
        raise UserError(f"{output} is a file; --output names a new folder for the model")
    ours = {MANIFEST, CARD, *Manifest.read(output).files} if (output / MANIFEST).exists() else ()
    if others := sorted(path.name for path in output.iterdir() if path.name not in ours):
        raise UserError(
            f"{output} holds {others[0]}, which is no part of a model; name a new folder"
        )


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
        output.resolve().rename(folder.with_name("replaced"))
    folder.rename(output.resolve())
    shutil.rmtree(work_folder(output))
