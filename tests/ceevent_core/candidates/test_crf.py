import re
from itertools import product

import numpy as np
import pytest

from ceevent_core.arrays import lookup, sigmoid
from ceevent_core.batch import Batch
from ceevent_core.candidates.crf import FILE, TAGS, features
from ceevent_core.mentions import Spans
from ceevent_core.text import parse
from ceevent_core.text.lexicon import quote


def test_it_tags_triggers_by_their_context(part, find):
    batch, _ = find("四川发生地震。地震局的大楼很高。")
    spans = part("crf").propose(batch)
    likely = spans[part("crf").score(batch, spans)[:, 0] > 0]
    assert (quote(batch.parsed, likely), likely.start.tolist()) == (["地震"], [4])


def test_probabilities_equal_a_sum_over_every_tagging(part, lesson):
    batch, size = Batch(parse(["生火震受伤"])), 5
    saved = np.load(lesson.trained("crf") / FILE)
    weights = np.vstack([saved["weights"], np.zeros(3)])
    scores = (
        weights[lookup(saved["features"], features(batch.parsed).ravel())]
        .reshape(-1, size, 3)
        .sum(0)
    )
    total, mass = 0, np.zeros((size, size + 1))
    for tags in map(np.array, product(range(3), repeat=size)):
        weight = np.exp(
            scores[range(size), tags].sum() + saved["transitions"][tags[:-1], tags[1:]].sum()
        )
        total += weight
        for span in re.finditer("BI*", "".join(TAGS[tag] for tag in tags)):
            mass[span.span()] += weight
    start, end = np.triu_indices(size + 1, 1)
    found = sigmoid(part("crf").score(batch, Spans(start, end))[:, 0])
    assert found == pytest.approx(mass[start, end] / total, abs=2e-6)


def test_a_score_does_not_depend_on_the_batch(part):
    alone, among = (
        Batch(parse(["工人受伤"])),
        Batch(parse(["北京昨天发生了火灾。", "工人受伤", "到"])),
    )
    span = Spans(np.array([2]), np.array([4]))
    later = Spans(span.start + 10, span.end + 10)
    assert part("crf").score(alone, span) == part("crf").score(among, later)
