"""The bundled models keep the scores that docs/models.md gives them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ceevent_core import load_model
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.scores import Scores, calibration_error
from ceevent_core.store import CARD, bundled_models

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def splits(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    subprocess.run([sys.executable, ROOT / "models/prepare.py"], cwd=folder, check=True)
    return {
        "news": folder / "build/corpora/news-test.jsonl",
        "finance": data / "fewfc/test.jsonl",
        "emergency": data / "cec/test",
        "emergency-li2012": data / "cec/test",
    }


@pytest.mark.parametrize("name", bundled_models())
def test_a_model_scores_what_the_docs_say(name, splits):
    documents = read_corpus([splits[name]], Problems())
    gold = [document.events for document in documents]
    found = list(load_model(name).extract_many(document.text for document in documents))
    page = (ROOT / "docs/models.md").read_text(encoding="utf-8")
    row = re.search(rf"\| `{name}` \|" + r" ([\d.]+) [^|]*\|" * 4, page)
    *f1, error = map(float, row.groups())
    scores = Scores(gold, found)
    assert [scores[measure].f1 for measure in ("TI", "TC", "AC")] == pytest.approx(f1, abs=0.3)
    assert calibration_error(gold, found) == pytest.approx(error, abs=0.01)


@pytest.mark.parametrize("name", bundled_models())
def test_a_card_is_of_its_model_and_credits_its_data(name):
    model = load_model(name)
    card = (model.folder / CARD).read_text(encoding="utf-8")
    assert model.id in card
    assert "| Training data | Labelled by | Terms |" in card
    assert (ROOT / f"models/about/{name}.md").read_text(encoding="utf-8").strip() in card
