"""The parts that a recipe can name. A new part is one module and one line in `PARTS`.

A part's `train` writes its files into the model's folder, and its constructor reads them. It then
serves in one or more of the roles below, on whole batches, and from any thread.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.mentions import Arguments, Spans, Triggers
from ceevent_schemas.ontology import Ontology

if TYPE_CHECKING:
    from ceevent_core.training.lesson import Lesson

# Imported on use, so that a model pays only for its own libraries.
PARTS = {
    "known-triggers": "candidates.known:KnownTriggers",
    "crf": "candidates.crf:CharacterCrf",
    "compositional": "candidates.compositional:CompositionalTriggers",
    "content-words": "candidates.content:ContentWords",
    "listed-words": "candidates.listed:ListedWords",
    "dependency-inference": "filters.dependency:DependencyInference",
    "divide-and-conquer": "filters.divide:DivideAndConquer",
    "discrimination": "filters.discrimination:Discrimination",
    "trigger-table": "scorers.tfidf:TableThreshold",
    "table-rule": "scorers.tfidf:TableRule",
    "context-maxent": "scorers.context:ContextMaxent",
    "context-svm": "scorers.context:ContextSvm",
    "identifier": "scorers.maxent:Identifier",
    "determiner": "scorers.maxent:Determiner",
    "network": "scorers.network:NetworkScorer",
    "linear-roles": "roles.linear:LinearRoles",
}


OFF = "is off"


class Part(Protocol):
    """A part may also have these class attributes.

    SETTINGS: the values to try on dev for each setting that it trains with, the default first.
    WITHOUT: what becomes of it without a "parser" or a "thesaurus". A filter may be `OFF`.
    FROM_CANDIDATES: true if it learns from the recipe's candidates, not just from the labels.
    """

    def __init__(self, folder: Path, ontology: Ontology) -> None: ...

    @classmethod
    def train(cls, lesson: "Lesson", folder: Path) -> None: ...


class Source(Part, Protocol):
    def propose(self, batch: Batch) -> Spans:
        """Spans that may be triggers."""


class Filter(Part, Protocol):
    def keep(self, batch: Batch, candidates: Spans) -> Array:
        """A mask over the candidates."""

    def keep_for_training(self, lesson: "Lesson") -> Array:
        """A mask over the lesson's candidates: the pseudo triggers that scorers may learn from."""


class Scorer(Part, Protocol):
    def score(self, batch: Batch, candidates: Spans) -> Array:
        """Log-odds, with a row for each candidate and a column for each type, or one for all."""


class RoleScorer(Part, Protocol):
    def arguments(self, batch: Batch, triggers: Triggers, floor: float) -> Arguments:
        """The arguments whose probability is at least `floor`."""


def part_class(name: str) -> Any:
    return resolve_name(f"ceevent_core.{PARTS[name]}")


def settings_of(name: str) -> dict[str, tuple[float, ...]]:
    return getattr(part_class(name), "SETTINGS", {})
