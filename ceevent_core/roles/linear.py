"""Arguments without entities: maximum-entropy models of where one starts and where it stops."""

import json
from pathlib import Path

import numpy as np

from ceevent_core.arrays import Array
from ceevent_core.batch import Batch
from ceevent_core.linear import Linear, Template, hashed
from ceevent_core.mentions import Arguments, Triggers
from ceevent_core.roles.pairs import Pairs, measure_reach
from ceevent_core.text.entities import gold_entities
from ceevent_core.text.words import segment
from ceevent_core.training.lesson import Lesson
from ceevent_schemas.ontology import Ontology

STARTS, STOPS, REACH = "argument-starts.npz", "argument-stops.npz", "argument-reach.json"


def features(batch: Batch, pairs: Pairs) -> tuple[Array, Array]:
    """Those of each position, which every trigger shares, and those of each pair."""
    parsed, words, entities = batch.parsed, batch.once(segment), gold_entities(batch)
    every, word = np.arange(len(parsed)), words.at
    edge = (words.start[word] == every) + 2 * (words.end[word] == every + 1)
    hash_, tag = (
        {i: words.beside(column, np.arange(len(column)), i)[word] for i in range(-2, 3)}
        for column in (words.hash, words.tag)
    )
    char, previous, following = parsed.codes, parsed.beside(every, -1), parsed.beside(every, 1)
    own: list[Template] = [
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
    ]

    at, triggers = pairs.position, pairs.triggers
    trigger = parsed.hashes(triggers.start, triggers.end)[pairs.trigger]
    type_, distance, between = triggers.type[pairs.trigger], pairs.distance, pairs.between
    apart = np.clip(word[at] - word[triggers.start][pairs.trigger], -5, 5)
    edge, this_word, this_tag = edge[at], hash_[0][at], tag[0][at]
    relative: list[Template] = [
        (distance, edge),
        (between, edge),
        (between, distance),
        (type_, between),
        (type_, apart, edge),
        (trigger, between),
        (trigger, apart, edge),
        (between, this_tag, edge),
        (between, previous[at]),
        (between, this_word, edge),
        (apart, this_tag, edge),
        (apart, tag[-1][at], edge),
        (apart, tag[1][at], edge),
        (apart, hash_[1][at], edge),
        (type_, this_word, edge),
    ]
    if entities:
        for entity in (entities.starting[at], entities.ending[at]):
            relative += [(entity,), (entity, type_), (entity, between), (entity, apart)]
    return hashed(own), hashed(relative, len(own))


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
        targets = pairs.targets(labels.arguments, roles)
        own, relative = features(lesson.batch, pairs)

        def rows(kept: Array) -> Array:
            return np.vstack([own[:, pairs.position[kept]], relative[:, kept]])

        # Class 0 is "no argument starts here". Most rows have it, so a sample stands for them.
        role = np.hstack([np.full((len(pairs), 1), 0.5), targets.start]).argmax(axis=1)
        share = min(1, 8 * np.mean(role > 0) + 0.01)
        sample = (role > 0) | (np.random.default_rng(lesson.seed).random(len(role)) < share)
        weights = np.where(role > 0, 1, 1 / share)[sample]
        Linear.fit(
            folder / STARTS,
            rows(sample),
            role[sample],
            roles + 1,
            strength=0.3,
            min_count=2,
            weights=weights,
        )
        stops = targets.stop.sum(axis=1) > 0
        inside = stops | (targets.go_on.sum(axis=1) > 0)
        Linear.fit(folder / STOPS, rows(inside), stops[inside], 2, strength=0.5)

    def arguments(self, batch: Batch, triggers: Triggers, floor: float) -> Arguments:
        pairs = Pairs(batch.parsed, triggers, self._reach)
        own, relative = features(batch, pairs)
        starts, stops = (
            model.log_odds(relative, model.sums(own)[pairs.position])[:, 1:]
            for model in (self._starts, self._stops)
        )
        return pairs.decode(starts, np.broadcast_to(stops, starts.shape), floor)
