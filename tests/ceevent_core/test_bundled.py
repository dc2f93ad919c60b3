"""The bundled models keep the scores that docs/models.md gives them."""

import re
from pathlib import Path

import pytest

from ceevent_core import load_model
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.scores import Scores
from ceevent_core.store import CARD, bundled_models

PAGE = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
TEST_SPLITS = {"cec": "cec/test", "fewfc": "fewfc/test.jsonl"}


@pytest.mark.parametrize("name", bundled_models())
def test_a_model_scores_what_the_docs_say(name, data):
    model = load_model(name)
    documents = read_corpus([data / TEST_SPLITS[model.ontology.name]], Problems())
    scores = Scores([d.events for d in documents], model.extract_many(d.text for d in documents))
    stated = re.search(rf"\| `{name}` \| ([\d.]+) .*?\| ([\d.]+) .*?\| ([\d.]+) ", PAGE).groups()
    measured = [scores[measure].f1 for measure in ("TI", "TC", "AC")]
    assert measured == pytest.approx(list(map(float, stated)), abs=0.3)


@pytest.mark.parametrize("name", bundled_models())
def test_a_card_is_of_its_model_and_credits_its_data(name):
    model = load_model(name)
    card = (model.folder / CARD).read_text(encoding="utf-8")
    assert model.id in card
    assert "| Training data | Labelled by | Terms |" in card
