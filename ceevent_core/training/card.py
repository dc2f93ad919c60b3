"""A model's card: what it extracts, what it learned from, and how it scored on dev."""

from collections import Counter
from collections.abc import Sequence

from ceevent_core.corpora.labelled import Labelled
from ceevent_core.evaluation.scores import MEASURES, Scores
from ceevent_core.store import Manifest


def card(
    manifest: Manifest,
    about: str,
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    scores: Scores,
) -> str:
    recipe = manifest.recipe
    events = Counter(event.type for document in train for event in document.events)
    types = [
        f"| {_cell(type_)} | {events[type_]:,} | {_cell(', '.join(roles))} |"
        for type_, roles in manifest.ontology.events.items()
    ]
    measures = [
        f"| {name}: {meaning} | {counts.precision:.1f} | {counts.recall:.1f} | {counts.f1:.1f} |"
        for name, meaning in MEASURES.items()
        for counts in [scores[name]]
    ]
    constraints = [f"{name} ({cost:g})" for name, cost in recipe.constraints.items() if cost]
    lines = [
        f"# {manifest.name}",
        "",
        *([about.strip(), ""] if about else []),
        "## Recipe",
        "",
        f"- Id: `{manifest.id}`",
        f"- Recipe: `{recipe.name}`, with the parts {', '.join(recipe.parts)}",
        f"- Constraints and their penalties: {', '.join(['C1', 'C2', *constraints])}",
        f"- Trained on {len(train):,} documents with {events.total():,} events",
        "",
        "## Types",
        "",
        "| Type | Training events | Roles |",
        "|---|--:|---|",
        *types,
        "",
        "## Scores on dev",
        "",
        f"On {len(dev):,} documents. Except with `--from`, they also set the thresholds, so expect "
        "less elsewhere.",
        "",
        "| Measure | Precision | Recall | F1 |",
        "|---|--:|--:|--:|",
        *measures,
    ]
    return "\n".join(lines) + "\n"


def word_list_card(manifest: Manifest, about: str, words: dict[str, list[str]]) -> str:
    lines = [
        f"# {manifest.name}",
        "",
        *([about.strip(), ""] if about else []),
        f"`{manifest.id}` is a table-only model: a list of words, with no labels behind it.",
        "It reports a listed word in whatever sense it is used, and misses all other words.",
        "It finds no arguments, every confidence is 0.5, and its accuracy has not been measured.",
        "Correct its output (`ceevent export`) and train on that to get a better one.",
        "",
        "| Type | Trigger words |",
        "|---|---|",
        *(f"| {_cell(type_)} | {_cell(', '.join(own))} |" for type_, own in words.items()),
    ]
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    return text.translate({ord(mark): f"\\{mark}" for mark in "\\|<[*`"} | {ord("\n"): " "})
