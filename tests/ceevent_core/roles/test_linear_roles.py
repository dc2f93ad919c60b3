from dataclasses import replace

import numpy as np

from ceevent_core.mentions import Triggers
from ceevent_core.records import Argument
from ceevent_core.roles.linear import LinearRoles
from ceevent_core.text.entities import EntityBatch
from ceevent_core.text.lexicon import quote


def triggers(spans, lesson, *types):
    numbers = np.array([lesson.ontology.types.index(type_) for type_ in types])
    return Triggers(spans.start, spans.end, numbers, np.full(len(spans), 5.0))


def test_each_trigger_gets_the_arguments_of_its_sentence(part, find, lesson):
    batch, spans = find("北京发生地震。事后司机受伤。", "地震", "受伤")
    found = part("linear-roles").arguments(batch, triggers(spans, lesson, "disaster", "harm"), 0.3)
    roles = [lesson.ontology.roles[role] for role in found.role]
    assert found.trigger.tolist() == [0, 1]
    assert (roles, quote(batch.parsed, found)) == (["Place", "Victim"], ["北京", "司机"])
    assert (found.confidence >= 0.3).all()


def test_gold_entities_guide_a_model_that_trained_with_them(lesson, reports, find, tmp_path):
    guided = replace(lesson)
    entities = [[a for event in report.events for a in event.arguments] for report in reports]
    vars(guided)["batch"] = EntityBatch(lesson.batch.parsed, entities)
    LinearRoles.train(guided, tmp_path)
    batch, spans = find("事后保安受伤。", "受伤")

    def confidence(*gold):
        found = LinearRoles(tmp_path, lesson.ontology).arguments(
            EntityBatch(batch.parsed, [gold]), triggers(spans, lesson, "harm"), 0.001
        )
        return found.confidence[(found.start == 2) & (found.end == 4)].max()

    assert confidence(Argument("Victim", "保安", 2, 4)) > 2 * confidence()
