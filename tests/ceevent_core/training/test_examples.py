import numpy as np
import pytest

from ceevent_core.corpora import Labelled, Problems
from ceevent_core.records import Argument, Event
from ceevent_core.training.corpus import implied_types, ontology_of, set_aside
from ceevent_core.training.examples import Examples, align
from ceevent_core.training.neural.augment import recombined, swapped


def labelled(text, type_, trigger, **fillers):
    def span(word):
        return word, text.index(word), text.index(word) + len(word)

    arguments = tuple(Argument(role, *span(word)) for role, word in fillers.items())
    return Labelled("here", text, (Event(type_, *span(trigger), arguments=arguments),))


DOCUMENTS = [
    labelled("😀前言。青川 县\r\n\r\n昨天發生地震", "quake", "地震", time="昨天"),
    labelled("甲公司收购乙，丙也想要。", "buy", "收购", who="甲公司", what="乙"),
    labelled("上周一，丁集团买下戊厂。", "buy", "买下", who="丁集团", what="戊厂", time="上周一"),
]


def examples_of(documents, problems=None):
    return align(documents, ontology_of(documents), problems or Problems())


def read_back(examples):
    text, triggers, arguments = examples.parsed.text, *vars(examples.labels).values()
    return [
        (
            text[triggers.start[row] : triggers.end[row]],
            [text[i:j] for i, j in zip(own.start, own.end, strict=True)],
        )
        for row in range(len(triggers))
        for own in [arguments[arguments.trigger == row]]
    ]


def test_labels_follow_their_text_through_parsing_taking_and_joining():
    examples = examples_of(DOCUMENTS)
    quake, first, second = read_back(examples)
    assert (quake, first) == (("地震", ["昨天"]), ("收购", ["甲公司", "乙"]))
    last = len(examples.parsed.length) - 1
    shuffled = examples.take(np.array([last, 0, last - 2]))
    assert read_back(Examples.concat([shuffled, examples])) == [second, quake, quake, first, second]


def test_an_argument_in_another_sentence_is_reported_and_the_trigger_kept():
    problems = Problems()
    examples = examples_of(
        [labelled("青川很美。发生地震", "quake", "地震", place="青川")], problems
    )
    assert read_back(examples) == [("地震", [])]
    assert [(p.place, p.kind) for p in problems.found] == [
        ("here", "an argument in another sentence")
    ]


@pytest.mark.parametrize("seed", range(10))
def test_swapped_arguments_keep_their_roles_and_their_sentences(seed):
    examples = swapped(examples_of(DOCUMENTS), 1, np.random.default_rng(seed))
    _, (trigger, (who, what)), (_, (time, *_)) = read_back(examples)
    assert who in ("甲公司", "丁集团") and what in ("乙", "戊厂") and time in ("昨天", "上周一")
    assert f"{who}{trigger}{what},丙也想要。" in examples.parsed.sentences()


def test_recombining_gives_new_sentences_to_the_size_asked():
    examples = examples_of(DOCUMENTS)
    made = recombined(examples, 500, np.random.default_rng(0))
    assert 500 <= sum(map(len, made)) < 550
    assert set(made) - set(examples.parsed.sentences())


def test_an_ontology_is_inferred_with_each_types_own_roles():
    ontology = ontology_of(DOCUMENTS)
    assert ontology.events == {"quake": ["time"], "buy": ["who", "what", "time"]}
    assert not ontology.overlapping
    assert ontology_of([labelled("甲公司收购", "buy", "收购", who="甲公司", name="甲")]).overlapping


def test_dev_is_set_aside_whole_and_has_events():
    documents = [Labelled(str(i), "无事", ()) for i in range(40)] + DOCUMENTS
    train, dev = set_aside(documents, seed=0)
    assert sorted(train + dev) == sorted(documents)
    assert any(document.events for document in dev)


def test_implication_has_a_direction():
    both = Labelled("", "", DOCUMENTS[0].events + DOCUMENTS[1].events)
    documents = [both] * 5 + [DOCUMENTS[1]] * 5
    assert implied_types(documents, ontology_of(documents)) == [(0, 1)]
