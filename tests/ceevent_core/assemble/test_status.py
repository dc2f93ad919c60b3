import re

import numpy as np
import pytest

from ceevent_core.assemble.status import statuses
from ceevent_core.mentions import Spans
from ceevent_core.text import parse

CASES = {
    "actual": [
        "没有刹车的货车[撞]上护栏。",
        "两名未成年人不幸[遇难]。",
        "医生将伤者[送往]医院。",
        "无人机[袭击]了油库。",
        "1人经抢救无效[死亡]。",
        "因[地震]取消了演出。",
        "他不服判决，提起[上诉]。",
        "公司已完成[收购]。",
        "仓库[起火]，未造成伤亡。",
        "居民不得不[撤离]。",
        "[地震]",
    ],
    "negated": [
        "事故未造成人员[死亡]。",
        "远帆科技否认[收购]星桥软件。",
        "所幸无人[受伤]。",
        "他拒绝[辞职]。",
        "沒有發生[爆炸]。",
        "公司承诺六个月内不[减持]。",
        "[裁员]传闻不属实。",
    ],
    "cancelled": [
        "远帆科技终止[收购]星桥软件。",
        "原告已[撤诉]。",
        "控股股东解除[质押]500万股。",
        "总理取消了对日本的[访问]。",
        "[合并]计划告吹。",
    ],
    "possible": [
        "股东拟[减持]2%的股份。",
        "一旦[起火]，后果严重。",
        "检方或将[起诉]他。",
        "两国总统将于下周[会晤]。",
        "议员要求他[辞职]。",
        "公司可能面临[罚款]。",
    ],
}
MARKED = [(text, status) for status, texts in CASES.items() for text in texts]


def statuses_of(marked):
    parsed = parse([re.sub(r"[\[\]]", "", text) for text in marked])
    edges = np.array([[text.index("["), text.index("]") - 1] for text in marked])
    return statuses(parsed, Spans(*(edges.T + parsed.bounds[:-1])))


@pytest.mark.parametrize(("text", "status"), MARKED)
def test_a_cue_reaches_as_far_as_its_scope(text, status):
    assert statuses_of([text]) == [status]


def test_a_status_does_not_depend_on_the_batch():
    texts = [text.rstrip("。") for text, _ in MARKED] + ["[起火]与否", "认[收购]", "[死亡]不"]
    random = np.random.default_rng(0)
    for _ in range(20):
        order = random.permutation(texts).tolist()
        assert statuses_of(order) == [statuses_of([text])[0] for text in order]
