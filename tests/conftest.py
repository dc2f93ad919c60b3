import json
import os
import re
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = Path(os.environ.get("CEEVENT_DATA", "/nonexistent"))
    if not folder.is_dir():
        pytest.skip("set CEEVENT_DATA to the folder of corpora")
    return folder


@pytest.fixture(scope="session")
def labelled():
    """A document from markup: `[type:trigger]`, and `<Role:argument>` of a sentence's first."""
    from ceevent_core import Argument, Event
    from ceevent_core.corpora import Labelled

    def make(markup):
        text, events = "", []
        for sentence in re.findall("[^。]+。?", markup):
            triggers, arguments = [], []
            for bracket, name, word, plain in re.findall(r"([\[<])(.*?):(.*?)[\]>]|(.)", sentence):
                label = name, word, len(text), len(text) + len(word)
                if bracket:
                    (triggers if bracket == "[" else arguments).append(label)
                text += word + plain
            for label in triggers:
                events.append(Event(*label, arguments=tuple(Argument(*a) for a in arguments)))
                arguments = []
        return Labelled("made up", text, tuple(events))

    return make


@pytest.fixture(scope="session")
def reports(labelled):
    """Thirty reports. 地震 in 地震局 is never a trigger, and 到 is one only after a subject."""
    places = ["汶川", "北京", "上海", "云南", "青海"]
    people = ["工人", "学生", "司机", "村民", "游客", "乘客"]
    return [
        labelled(
            f"<Place:{places[i % 5]}>发生[disaster:{['地震', '火灾', '爆炸'][i % 3]}]。"
            f"事后<Victim:{people[i % 6]}>[harm:{['受伤', '死亡'][i % 2]}]。"
            + ["地震局的大楼很高。", "从早到晚，天气很好。", "从南到北，都是高山。"][i % 3]
            + ("<Agent:医生>[arrive:到]了现场。" if i % 6 == 0 else "从东到西，都是平原。")
        )
        for i in range(30)
    ]


@pytest.fixture(scope="session")
def reports_file(reports, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "reports.jsonl"
    records = [{"text": d.text, "events": [e.to_dict() for e in d.events]} for d in reports]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(scope="session")
def cilin(tmp_path_factory):
    """A made-up thesaurus in Cilin's format and encoding."""
    path = tmp_path_factory.mktemp("thesaurus") / "cilin.txt"
    lines = ["Ib03A01= 死亡 丧生 丧命", "Ib03A02# 死亡 葬礼", "Da09B01= 火灾 火警", "Bn01A01@ 大楼"]
    path.write_bytes("\r\n".join(lines).encode("gbk"))
    return path
