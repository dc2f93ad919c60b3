"""Everything that a part may learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ceevent_core.arrays import ranges
from ceevent_core.batch import Batch
from ceevent_core.mentions import Spans
from ceevent_core.parts import part_class
from ceevent_core.recipes import Recipe
from ceevent_core.training.examples import Examples
from ceevent_schemas.ontology import Ontology

FOLDS = 5


@dataclass(frozen=True)
class Lesson:
    recipe: Recipe
    ontology: Ontology
    examples: Examples
    work: Path  # for checkpoints, which outlive an interrupted run
    seed: int = 0
    unlabelled: Sequence[str] = field(default_factory=list)
    base: Path | None = None  # the model to improve

    @cached_property
    def batch(self) -> Batch:
        return Batch(self.examples.parsed)

    @cached_property
    def candidates(self) -> Spans:
        """What the sources propose in each document after training on other documents.

        Sources never err on their own training text, so its proposals would teach a scorer to
        trust them blindly.
        """
        parsed = self.examples.parsed
        fold = np.unique(parsed.document, return_inverse=True)[1] % FOLDS
        proposals = []
        for held_out in np.unique(fold):
            others = replace(self, examples=self.examples.take(np.flatnonzero(fold != held_out)))
            sentences = np.flatnonzero(fold == held_out)
            batch = Batch(parsed.take(sentences))
            _, position = ranges(parsed.bounds[sentences], parsed.bounds[sentences + 1])
            for source in map(part_class, self.recipe.candidates):
                with TemporaryDirectory() as folder:
                    source.train(others, Path(folder))
                    spans = source(Path(folder), self.ontology).propose(batch)
                proposals.append(Spans(position[spans.start], position[spans.end - 1] + 1))
        return Spans.concat(proposals).distinct()
