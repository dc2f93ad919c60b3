"""Model folders: a manifest, the parts' weights and a card. Nothing in one is ever run."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ceevent_core.errors import UserError
from ceevent_core.recipes import Recipe
from ceevent_schemas.ontology import Ontology

FORMAT = 1
MANIFEST = "model.json"
CARD = "CARD.md"
BUNDLED = Path(__file__).with_name("bundled")


@dataclass(frozen=True)
class Manifest:
    name: str
    recipe: Recipe
    ontology: Ontology
    implied: list[tuple[int, int]]  # pairs of types, for C5
    files: dict[str, str] = field(default_factory=dict)  # name -> SHA-256
    description: str = ""

    @property
    def id(self) -> str:
        """The name, and a digest of everything that decides the model's events."""
        deciding = [asdict(self.recipe), asdict(self.ontology), self.implied, self.files]
        return f"{self.name}@{hashlib.sha256(json.dumps(deciding).encode()).hexdigest()[:12]}"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        try:
            data: dict[str, Any] = json.loads(path.read_bytes())
            if (found := data.pop("format")) != FORMAT:
                raise UserError(f"{path} has format {found}; upgrade ceevent, which reads {FORMAT}")
            recipe, ontology = Recipe(**data.pop("recipe")), Ontology(**data.pop("ontology"))
            return cls(recipe=recipe, ontology=ontology, **data)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(f"{path} is not a ceevent model's manifest: {error!r}") from None

    def write(self, folder: Path) -> None:
        text = json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False, indent=1)
        (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def bundled_models() -> list[str]:
    return sorted(manifest.parent.name for manifest in BUNDLED.glob(f"*/{MANIFEST}"))


def find_model(name_or_path: str | Path) -> Path:
    """A bundled name wins over a folder of that name, which `./name` selects."""
    if name_or_path in bundled_models():
        return BUNDLED / name_or_path
    if not (Path(name_or_path) / MANIFEST).is_file():
        raise UserError(
            f"unknown model {str(name_or_path)!r}: expected {', '.join(bundled_models())}, "
            f"or a folder that holds {MANIFEST}"
        )
    return Path(name_or_path)


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_files(folder: Path, manifest: Manifest) -> None:
    """Native libraries crash on a cut file, so damage is caught before they see it."""
    for name, expected in manifest.files.items():
        path = folder / name
        if not path.is_file() or digest(path) != expected:
            raise UserError(f"{path} is missing or damaged; copy or train the model again")
