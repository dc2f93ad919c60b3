from dataclasses import replace

import pytest

from ceevent_core import UserError, load_model
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.trial import Trial
from ceevent_core.recipes import PAPER_FILTERS, RECIPES
from ceevent_core.training.resources import fit_to_resources
from ceevent_core.training.search import fix_setting, search
from ceevent_core.training.tuning import tune


def test_a_filter_that_does_not_help_is_dropped_unless_its_settings_are_given(lesson, reports):
    recipe, dev = replace(lesson.recipe, filters=["discrimination"]), Trial(reports[:6])
    assert search(lesson.with_recipe(recipe), dev).recipe.filters == []
    fixed = fix_setting(fix_setting(recipe, "global_share", "0.5"), "least_discrimination", "0.2")
    assert search(lesson.with_recipe(fixed), dev).recipe == fixed
    assert fixed.settings == {"global_share": 0.5, "least_discrimination": 0.2}


def test_the_search_leaves_a_bad_default(lesson, reports):
    table = {"candidates": ["trigger-table"], "scorers": {"trigger-table": 1, "determiner": 0}}
    chosen = search(lesson.with_recipe(replace(lesson.recipe, **table)), Trial(reports[:6]))
    assert chosen.recipe.settings["table_share"] < 1  # the default takes every 到


def test_a_part_trains_again_only_when_its_inputs_change(lesson):
    other = lesson.with_recipe(replace(lesson.recipe, candidates=["known-triggers"]))
    assert other.trained("determiner") == lesson.trained("determiner")
    assert other.trained("identifier") != lesson.trained("identifier")


def test_without_a_parser_the_filters_that_need_one_are_off():
    recipe, notes = fit_to_resources(RECIPES["li2012"], parser=False)
    assert recipe.filters == ["discrimination"]
    assert notes == [f"without --parser, {name} is off" for name in PAPER_FILTERS[:2]]
    assert fit_to_resources(RECIPES["li2012"], parser=True) == (RECIPES["li2012"], [])


def test_a_resource_that_no_part_reads_is_refused():
    with pytest.raises(UserError, match="drop --thesaurus"):
        fit_to_resources(RECIPES["li2012"], thesaurus=True)


def test_tuning_calibrates_a_model_that_separates_events(labelled):
    """One trigger with two events must still give one point to calibrate on."""
    model = load_model("finance")
    text = "股东张伟、李强分别[减持:减持]远帆科技1%、2%的股份。"
    events = model.extract(labelled(text).text)
    assert len(events) > len({event[:4] for event in events})
    dev = [labelled(text), labelled(labelled(text).text)] * 12  # right, and wrong
    assert tune(model, Trial(dev)).calibration != (1.0, 0.0)


def test_tuning_gives_up_f1_for_the_precision_asked(data):
    dev = Trial(read_corpus([data / "cec/dev"], Problems())[:12])
    model = load_model("emergency")
    model.recipe = replace(model.recipe, argument_weight=0)  # as before any tuning
    before = dev.scores(model)["TC"]
    asked = round(before.precision) + 4
    model.recipe = replace(model.recipe, settings={"precision": asked}, tune=["bias"])
    tune(model, dev)
    after = dev.scores(model)["TC"]
    assert after.precision >= asked
    assert after.recall < before.recall
