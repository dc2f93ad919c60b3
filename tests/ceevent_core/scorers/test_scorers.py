import numpy as np
import pytest

from ceevent_core.candidates.table import Table
from ceevent_core.linear import Linear, hashed
from ceevent_core.scorers.context import Features
from ceevent_core.scorers.tfidf import DECIDED, tf_idf
from ceevent_core.text.thesaurus import Thesaurus


@pytest.mark.parametrize("name", ["identifier", "context-maxent", "context-svm"])
def test_a_classifier_tells_true_mentions_from_pseudo_ones(name, part, find):
    scores = [
        part(name).score(*find(text, "地震")) for text in ("河北发生地震。", "地震局的楼很高。")
    ]
    assert scores[0] > 0 > scores[1]


def test_the_determiner_gives_each_trigger_its_type(part, find, lesson):
    scores = part("determiner").score(*find("发生火灾，有人死亡。", "火灾", "死亡"))
    assert [lesson.ontology.types[i] for i in scores.argmax(axis=1)] == ["disaster", "harm"]


def test_a_class_without_examples_is_never_chosen(tmp_path):
    features = hashed([(np.array([1, 1, 2, 2]),)])
    Linear.fit(tmp_path / "m.npz", features, np.array([0, 0, 2, 2]), 3, strength=1)
    scores = Linear(tmp_path / "m.npz").log_odds(features)
    assert scores.argmax(axis=1).tolist() == [0, 0, 2, 2] and (scores[:, 1] < -10).all()


def test_the_thesaurus_carries_a_trigger_over_to_its_synonym(part, find, cilin):
    mention = find("事后工人丧命。", "丧命")
    informed = part("context-maxent", thesaurus=Thesaurus.read(cilin))
    assert informed.score(*mention) > part("context-maxent").score(*mention) + 0.1


def test_with_a_parser_context_is_dependents_and_not_neighbours(find, clause_parser):
    one, other = (find(f"{before}，工人受伤", "受伤") for before in ("今天", "昨天"))
    assert (Features({}, clause_parser)(*one) == Features({}, clause_parser)(*other)).all()
    assert (Features({}, None)(*one) != Features({}, None)(*other)).any()


@pytest.mark.parametrize(("negate", "sign"), [(False, 1), (True, -1)])
def test_tf_idf_follows_the_formula(lesson, find, negate, sign):
    batch, _ = find("地震之后又有地震，多人死亡。")
    _, scores = tf_idf(batch, Table.learn(lesson), negate)
    quake, death = 2 / 3 * np.log2(10 / 65), 1 / 3 * np.log2(15 / 65)
    assert scores == pytest.approx(sign * np.array([quake, quake, death]))


def test_the_table_alone_takes_words_that_reach_the_threshold(part, find):
    table = part("trigger-table", {"negate_idf": True, "table_share": 1.0})
    assert table.score(*find("学生死亡。", "学生", "死亡"))[:, 0].tolist() == [-DECIDED, DECIDED]


def test_the_rule_gives_a_clause_its_best_word_and_leaves_other_clauses_open(part, find):
    rule = part("table-rule", {"negate_idf": True, "table_share": 1.0})
    scores = rule.score(*find("火灾使人死亡，学生撤离。", "火灾", "死亡", "撤离"))
    assert scores[:, 0].tolist() == [DECIDED, -DECIDED, 0]
