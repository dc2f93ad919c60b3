"""Arguments without entities: maximum-entropy models of where one starts and where it stops."""

import json
from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.linear import Linear, hashed
from ceevent_core.mentions import Arguments, Triggers
from ceevent_core.roles.pairs import Pairs, measure_reach
from ceevent_core.text.words import segment
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

STARTS, STOPS, REACH = "argument-starts.npz", "argument-stops.npz", "argument-reach.json"


def features(batch: Batch, pairs: Pairs) -> Array:
    parsed, words = batch.parsed, batch.once(segment)
    at, triggers = pairs.position, pairs.triggers
    trigger = parsed.hashes(triggers.start, triggers.end)[pairs.trigger]
    type_, distance, between = triggers.type[pairs.trigger], pairs.distance, pairs.between
    word = words.at[at]
    edge = (words.start[word] == at) + 2 * (words.end[word] == at + 1)
    every = np.arange(len(words.start))
    hash_, tag = (
        {step: words.beside(column, every, step)[word] for step in (-2, -1, 0, 1, 2)}
        for column in (words.hash, words.tag)
    )
    char, previous, following = parsed.codes[at], parsed.beside(at, -1), parsed.beside(at, 1)
    apart = np.clip(word - words.at[triggers.start][pairs.trigger], -5, 5)
    return hashed(
        [
            # what stands here
            (char,),
            (previous,),
            (following,),
            (previous, char),
            (char, following),
            *[(hash_[step], edge) for step in (-1, 0, 1, 2)],
            (parsed.codes[words.end[word] - 1], edge),
            (tag[-1], tag[0], edge),
            (tag[0], tag[1], edge),
            (tag[0], tag[1], tag[2], edge),
            (tag[-2], tag[-1], edge),
            # how it stands to the trigger
            (distance, edge),
            (between, edge),
            (between, distance),
            (type_, between),
            (type_, apart, edge),
            (trigger, between),
            (trigger, apart, edge),
            (between, tag[0], edge),
            (between, previous),
            (between, hash_[0], edge),
            (apart, tag[0], edge),
            (apart, tag[-1], edge),
            (apart, tag[1], edge),
            (apart, hash_[1], edge),
            (type_, hash_[0], edge),
        ]
    )


class LinearRoles:
    def __init__(self, folder: Path, ontology: Ontology) -> None:
        self._starts, self._stops = Linear(folder / STARTS), Linear(folder / STOPS)
        self._reach = json.loads((folder / REACH).read_bytes())

    @classmethod
    def train(cls, lesson: Lesson, folder: Path) -> None:
        labels, roles = lesson.examples.labels, len(lesson.ontology.roles)
        reach = measure_reach(labels)
        (folder / REACH).write_text(json.dumps(reach))
        pairs = Pairs(lesson.batch.parsed, labels.triggers, reach)
        targets, rows = pairs.targets(labels.arguments, roles), features(lesson.batch, pairs)

        # Class 0 is "no argument starts here". Most rows have it, so a sample stands for them.
        role = np.hstack([np.full((len(pairs), 1), 0.5), targets.start]).argmax(axis=1)
        share = min(1, 8 * np.mean(role > 0) + 0.01)
        sample = (role > 0) | (np.random.default_rng(lesson.seed).random(len(role)) < share)
        weights = np.where(role > 0, 1, 1 / share)[sample]
        Linear.fit(
            folder / STARTS,
            rows[:, sample],
            role[sample],
            roles + 1,
            strength=0.3,
            min_count=2,
            weights=weights,
        )
        stops = targets.stop.any(axis=1)
        inside = stops | targets.go_on.any(axis=1)
        Linear.fit(folder / STOPS, rows[:, inside], stops[inside].astype(int), 2, strength=0.5)

    def arguments(self, batch: Batch, triggers: Triggers, floor: float) -> Arguments:
        pairs = Pairs(batch.parsed, triggers, self._reach)
        rows = features(batch, pairs)
        starts = self._starts.log_odds(rows)[:, 1:]
        stops = np.broadcast_to(self._stops.log_odds(rows)[:, 1:], starts.shape)
        return pairs.decode(starts, stops, floor)
