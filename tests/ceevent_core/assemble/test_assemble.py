import numpy as np

from ceevent_core.assemble import Assembler
from ceevent_core.mentions import Arguments, Mentions, Triggers
from ceevent_core.text import parse
from ceevent_schemas.ontology import Ontology

EVENTS = {"sale": ["who", "amount", "date", "owner"], "other": ["judge"]}


def assemble(text, fillers, overlapping=True):
    """One sale at 减持, with fillers given as (role, text, confidence)."""
    ontology, at = Ontology("", EVENTS, overlapping), text.index("减持")
    rows = sorted(
        (text.index(word), text.index(word) + len(word), 0, ontology.roles.index(role), confidence)
        for role, word, confidence in fillers
    )
    mentions = Mentions(
        Triggers(*map(np.array, ([at], [at + 2], [0], [2.0]))),
        Arguments(*map(np.array, zip(*rows, strict=True))),
    )
    (events,) = Assembler(ontology, (1, 0))([(parse([text]), mentions)], [text]).by_document(1)
    return [[(argument.role, argument.text) for argument in event.arguments] for event in events]


def test_parallel_lists_become_several_events_that_share_the_rest():
    fillers = [
        ("date", "昨日"),
        ("who", "甲"),
        ("who", "乙"),
        ("amount", "五股"),
        ("amount", "六股"),
    ]
    assert assemble("昨日甲、乙分别减持五股、六股", [(*f, 0.9) for f in fillers]) == [
        [("date", "昨日"), ("who", "甲"), ("amount", "五股")],
        [("date", "昨日"), ("who", "乙"), ("amount", "六股")],
    ]


def test_two_parties_acting_together_are_one_event():
    fillers = [("who", "甲", 0.9), ("who", "乙", 0.9)]
    assert assemble("甲和乙合计减持", fillers) == [[("who", "甲"), ("who", "乙")]]


def test_spans_nest_and_share_roles_only_where_the_ontology_allows():
    fillers = [("who", "甲公司", 0.9), ("owner", "甲公司", 0.8), ("who", "公司", 0.4)]
    assert assemble("甲公司减持", fillers) == [[("who", "甲公司"), ("owner", "甲公司")]]
    assert assemble("甲公司减持", fillers, overlapping=False) == [[("who", "甲公司")]]


def test_a_role_that_the_type_lacks_is_dropped():
    assert assemble("甲减持", [("judge", "甲", 0.9)]) == [[]]


def test_an_argument_that_has_lost_ousts_no_other():
    fillers = [("who", "甲乙", 0.9), ("who", "乙丙", 0.8), ("who", "丙丁", 0.7)]
    assert assemble("甲乙丙丁减持", fillers) == [[("who", "甲乙"), ("who", "丙丁")]]
