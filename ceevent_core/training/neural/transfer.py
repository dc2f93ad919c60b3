"""The transfer set: text with a teacher's soft labels and states, for a student to imitate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array, cut, groups, lookup, ranges
from ceevent_core.mentions import Arguments, Mentions, Triggers
from ceevent_core.network.reader import Reader
from ceevent_core.progress import progress
from ceevent_core.text import Parsed, parse
from ceevent_core.training.examples import Examples
from ceevent_core.training.neural.augment import recombined
from ceevent_core.training.neural.loss import LIKELY

FLOOR = 0.02  # the least probability that is worth teaching
CACHED = 50_000  # characters in a cache file
MOST_RECOMBINED = 300_000
STATE_SCALE = 24  # states are standardized, and kept in a byte each


@dataclass(frozen=True)
class Transfer:
    examples: Examples
    states: Array

    def take(self, sentences: Array) -> "Transfer":
        bounds = self.examples.parsed.bounds
        _, at = ranges(bounds[sentences], bounds[sentences + 1])
        return Transfer(self.examples.take(sentences), self.states[at] / np.float32(STATE_SCALE))


def transfer_text(
    corpus: Examples, made: int, unlabelled: Sequence[str], size: int, random: np.random.Generator
) -> Parsed:
    """`made` characters of recombined sentences and up to `size` unlabelled, sorted by length."""
    texts = recombined(corpus, made or min(6 * len(corpus.parsed), MOST_RECOMBINED), random)
    if len(pool := parse(unlabelled)):
        distinct = groups(pool.hashes(pool.bounds[:-1], pool.bounds[1:]))[1]
        # The noise lets in some of everything, so that the student learns to stay quiet.
        worth = _likeness(pool, corpus) + random.exponential(0.5, len(pool.length))
        best = distinct[np.argsort(-worth[distinct])]
        texts += pool.take(cut(best, pool.length, size)[0]).sentences()
    parsed = parse(texts)
    return parsed.take(parsed.length.argsort(kind="stable"))


def _likeness(pool: Parsed, corpus: Examples) -> Array:
    """How like the corpus each sentence is, by its bigrams, and whether it has a trigger word."""

    def bigrams(parsed: Parsed) -> Array:
        return parsed.hashes(
            np.arange(len(parsed)), np.arange(2, len(parsed) + 2).clip(0, len(parsed))
        )

    known, bigram, count = np.unique(bigrams(pool), return_inverse=True, return_counts=True)
    in_corpus = np.bincount(lookup(known, bigrams(corpus.parsed)) + 1, minlength=len(known) + 1)
    ratio = np.log((in_corpus[1:] + 0.5) / (count * len(corpus.parsed) / len(pool) + 0.5))
    triggers = corpus.labels.triggers
    is_trigger = np.isin(known, corpus.parsed.hashes(triggers.start, triggers.end))
    words = np.isin(bigram, np.flatnonzero(is_trigger & (ratio > 0.5)))
    likeness = np.bincount(pool.sentence, ratio[bigram]) / (pool.length + 10)
    return 2 * likeness + (np.bincount(pool.sentence, words) > 0)


def soft_labels(reader: Reader, parsed: Parsed) -> tuple[Examples, Array]:
    """What a network makes of `parsed`, doubts included, and its states."""
    triggers, states = reader.triggers(parsed, FLOOR)
    likely = np.flatnonzero(triggers.log_odds > LIKELY)
    arguments = reader.arguments(parsed, states, triggers[likely], FLOOR)
    labels = Mentions(triggers, replace(arguments, trigger=likely[arguments.trigger]))
    return Examples(parsed, labels), states


def label(teacher: Reader, parsed: Parsed, cache: Path) -> Transfer:
    """Labels what `cache` does not hold yet. `parsed` is sorted by length."""
    cache.mkdir(exist_ok=True)
    pieces = cut(np.arange(len(parsed.length)), parsed.length, CACHED)
    examples, states = [], []
    for index, sentences in enumerate(progress(pieces, "labelling with the teacher", unit="part")):
        piece, path = parsed.take(sentences), cache / f"{index}.npz"
        if not path.exists():
            _save(path, *_label_by_length(teacher, piece))
        with np.load(path) as saved:
            *columns, piece_states = saved.values()
        examples.append(Examples(piece, Mentions(Triggers(*columns[:4]), Arguments(*columns[4:]))))
        states.append(piece_states)
    sample = np.concatenate([each[::50] for each in states]).astype(np.float32)
    mean, step = sample.mean(axis=0), (sample.std(axis=0) + 1e-6) / STATE_SCALE
    as_bytes = [((each - mean) / step).round().clip(-127, 127).astype(np.int8) for each in states]
    return Transfer(Examples.concat(examples), np.concatenate(as_bytes))


def _label_by_length(teacher: Reader, parsed: Parsed) -> tuple[Mentions, Array]:
    """Sentences of one length need no padding, so they can share a call."""
    alike = (np.flatnonzero(parsed.length == length) for length in np.unique(parsed.length))
    examples, states = zip(*(soft_labels(teacher, parsed.take(s)) for s in alike), strict=True)
    of_first = [each[:, : teacher.shape.role_width] for each in states]  # teacher in a committee
    return Examples.concat(examples).labels, np.concatenate(of_first, dtype=np.float16)


def _save(path: Path, labels: Mentions, states: Array) -> None:
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, *vars(labels.triggers).values(), *vars(labels.arguments).values(), states)
    partial.replace(path)
