from ceevent_core.batch import Batch
from ceevent_core.corpora import Problems
from ceevent_core.recipes import RECIPES
from ceevent_core.text import parse
from ceevent_core.text.lexicon import quote
from ceevent_core.training.train import prepare


def proposed(source, *texts):
    batch = Batch(parse(texts))
    return quote(batch.parsed, source.propose(batch).distinct())


def test_known_triggers_are_found_inside_words(part):
    assert proposed(part("known-triggers"), "地震局说有人受傷。") == ["地震", "受伤"]


def test_a_known_trigger_never_spans_two_texts(part):
    assert proposed(part("known-triggers"), "一块空地", "震动很大") == []


def test_a_basic_verb_proposes_unseen_verbs(part):
    assert proposed(part("compositional"), "工人被烧死，司机受惊。") == ["烧死", "受惊"]


def test_composition_is_screened_by_part_of_speech(part):
    assert proposed(part("compositional"), "死者和受害人都是学生。") == []


def test_content_words_are_nouns_and_verbs(part):
    assert proposed(part("content-words"), "学生已经在学校休息了。") == ["学生", "学校", "休息"]


def test_cross_fitting_hides_a_trigger_from_its_own_document(reports, labelled, tmp_path):
    documents = [*reports, labelled("发生[disaster:海啸]。")]
    lesson = prepare(RECIPES["li2012-pipeline"], documents, tmp_path, Problems())
    words = quote(lesson.batch.parsed, lesson.candidates)
    assert "地震" in words and "海啸" not in words
