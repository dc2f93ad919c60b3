from dataclasses import replace

import numpy as np
import pytest

from ceevent_core.corpora import Problems
from ceevent_core.filters.discrimination import local_similarity
from ceevent_core.filters.divide import patterns
from ceevent_core.records import Argument
from ceevent_core.text.entities import EntityBatch
from ceevent_core.text.lexicon import quote
from ceevent_core.training.train import prepare


@pytest.mark.parametrize("name", ["dependency-inference", "divide-and-conquer"])
def test_an_ambiguous_verb_is_kept_only_with_its_arguments(name, part, find, clause_parser):
    each = part(name, parser=clause_parser)
    assert each.keep(*find("医生到了现场，工人受伤。", "到", "受伤")).tolist() == [True, True]
    assert each.keep(*find("从早到晚，工人受伤。", "到", "受伤")).tolist() == [False, True]


def test_a_pattern_needs_an_argument_of_the_event(part, find, clause_parser):
    # 现场 is the object in training, but was never labelled as an argument.
    divide = part("divide-and-conquer", parser=clause_parser)
    assert divide.keep(*find("到了现场。", "到")).tolist() == [False]


def test_the_threshold_is_a_setting(part, find, clause_parser):
    lenient = part("dependency-inference", {"least_event_probability": 0}, parser=clause_parser)
    assert lenient.keep(*find("从早到晚。", "到")).all()


def test_patterns_take_gold_entity_types_over_tags(find, clause_parser):
    batch, spans = find("医生到了。", "到")

    def pattern(type_):
        gold = EntityBatch(batch.parsed, [[Argument(type_, "医生", 0, 2)]])
        return patterns(gold, spans, clause_parser)[0].max()

    assert (
        len({0, pattern("PER"), pattern("ORG"), patterns(batch, spans, clause_parser)[0].max()})
        == 4
    )


def test_local_similarity_compares_with_true_mentions_of_the_same_word(find):
    batch, spans = find("甲发生地震。甲发生地震。地震局有火灾。", "地震", "地震局", "火灾")
    start = np.array([9, spans.start[1], spans.start[2]])
    same, inside, other = local_similarity(
        batch, replace(spans, start=start, end=start + 2), spans[[0]]
    )
    assert same == 1 > inside > other == 0


def test_discrimination_withholds_a_trigger_that_nobody_labelled(
    lesson, reports, labelled, tmp_path
):
    recipe = replace(lesson.recipe, filters=["discrimination"])
    filtered = prepare(recipe, [*reports, labelled("事后学生死亡。")], tmp_path, Problems())
    candidates, instances = filtered.candidates, filtered.instances
    withheld = candidates[~np.isin(candidates.key, instances.key)]
    assert "死亡" in quote(filtered.batch.parsed, withheld)
    assert not filtered.is_trigger(withheld).any() and not filtered.is_trigger(instances).all()
