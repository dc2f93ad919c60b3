import json

import numpy as np

from ceevent_core.corpora import Problems
from ceevent_core.recipes import RECIPES
from ceevent_core.training.neural import rehearsal
from ceevent_core.training.train import prepare


def test_a_model_remembers_common_phrases_but_no_rare_name_or_number(tmp_path, labelled):
    documents = [labelled("远帆科技[buy:收购]星桥软件，电话13579。")] * rehearsal.FEWEST_DOCUMENTS
    documents.append(labelled("欧阳芷[buy:收购]东岭。" * 20))
    lesson = prepare(RECIPES["fast"], documents, tmp_path / "model", Problems())
    rehearsal.remember(lesson, tmp_path)
    saved = "".join(json.loads((tmp_path / rehearsal.PHRASES).read_bytes()))
    assert not set(saved) & set("欧阳芷13579")
    made = rehearsal.rehearsal_text(lesson, tmp_path, np.random.default_rng(0)).sentences()
    assert "远帆科技收购星桥软件,电话000。" in made
