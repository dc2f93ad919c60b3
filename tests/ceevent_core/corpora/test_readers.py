import gzip
import json

import pytest

from ceevent_core import UserError
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.training.corpus import ontology_of
from ceevent_core.training.examples import align
from ceevent_schemas.ontology import shipped_ontology

TEXT = "昨天上午，汶川发生了强烈的地震。"
OURS = {
    "text": TEXT,
    "events": [
        {
            "type": "灾害",
            "start": 13,
            "end": 15,
            "arguments": [{"role": "地点", "start": 5, "end": 7}],
        }
    ],
}
DUEE = {
    "id": "a",
    "text": TEXT,
    "event_list": [
        {
            "event_type": "灾害",
            "trigger": "地震",
            "trigger_start_index": 13,
            "arguments": [{"role": "地点", "argument": "汶川", "argument_start_index": 5}],
        }
    ],
}
MENTIONS = [
    {"role": "地点", "word": "汶川", "span": [5, 7]},
    {"role": "Trigger", "word": "地震", "span": [13, 15]},
]
FEWFC = {"content": TEXT, "events": [{"type": "灾害", "mentions": MENTIONS}]}
CEC = """<?xml version="1.0" encoding="UTF-8"?>
<Body>
  <Title>标题</Title>
  <Content><Paragraph><Sentence>
    <Event eid="e1">
      <location lid="l1">汶川</location>发生了
      <Denoter type="emergency">地震</Denoter>，
      <Event><Participant>多人</Participant><denoter TYPE="StateChange">受伤</denoter></Event>
    </Event>。
  </Sentence></Paragraph></Content>
</Body>
"""
SGM = """<DOC>
<DOCID> X1 </DOCID>
<DOCTYPE SOURCE="newswire"> NEWS STORY </DOCTYPE>
<BODY><TEXT>
昨天，三名士兵在边境受
伤。军方没有评论。
</TEXT></BODY></DOC>
"""
PLAIN = "\n X1 \n NEWS STORY \n\n昨天，三名士兵在边境受\n伤。军方没有评论。\n\n"


def charseq(tag, text, shift=0):
    start = PLAIN.index(text) + shift
    return f'<{tag}><charseq START="{start}" END="{start + len(text) - 1}">{text}</charseq></{tag}>'


def apf(*arguments):
    fillers = "".join(
        f'<event_mention_argument ROLE="{role}">{charseq("extent", *span)}</event_mention_argument>'
        for role, *span in arguments
    )
    anchor = charseq("anchor", "受\n伤")
    return f"""<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file><document DOCID="X1">
<entity TYPE="PER"><entity_mention>{charseq("extent", "三名士兵")}</entity_mention></entity>
<timex2><timex2_mention>{charseq("extent", "昨天")}</timex2_mention></timex2>
<event TYPE="Life" SUBTYPE="Injure"><event_mention>{anchor}{fillers}</event_mention></event>
</document></source_file>"""


def labels(document):
    def quote(label):
        return label[0], document.text[label.start : label.end].replace("\u200b", "")

    return [(*quote(event), [quote(a) for a in event.arguments]) for event in document.events]


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@pytest.fixture
def read(tmp_path):
    def write_and_read(files, problems=None):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus([tmp_path], problems or Problems())

    return write_and_read


@pytest.mark.parametrize("record", [OURS, DUEE, FEWFC])
@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.jsonl", lambda r: lines(r, r)),
        ("A.JSONL", lambda r: (lines(r) + "\n" + lines(r)).replace("\n", "\r\n").encode("gbk")),
        ("a.jsonl", lambda r: lines(r).encode("utf-8-sig") * 2),
        ("a.jsonl", lambda r: lines(r, r).encode("utf-16")),
        ("a.jsonl.gz", lambda r: gzip.compress(lines(r, r).encode())),
        ("a.json", lambda r: json.dumps([r, r], indent=2)),
        ("a.json", lambda r: lines(*[{key.title(): value for key, value in r.items()}] * 2)),
    ],
)
def test_json_formats_are_recognized_however_they_are_saved(read, record, name, save):
    assert [*map(labels, read({name: save(record)}))] == [
        [("灾害", "地震", [("地点", "汶川")])]
    ] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(OURS) + "\n{oops\n", r"a\.jsonl:3: the record is not JSON"),
        (lines(OURS, {"text": "无"}), r"a\.jsonl:2: the field 'events' is missing"),
        (lines({"text": 3, "events": []}), r"a\.jsonl:1: a field has the wrong type"),
        (lines(OURS).replace("13", "12.5"), "wrong type"),
        ("[" + lines(OURS), "cut short"),
        ("\n", "found no labelled documents"),
    ],
)
def test_bad_json_names_the_file_line_and_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read({"a.jsonl": content})


def test_a_cut_gzip_file_is_an_error(read):
    with pytest.raises(UserError, match="cut short"):
        read({"a.jsonl.gz": gzip.compress(lines(OURS).encode())[:-9]})


def test_a_label_at_the_wrong_offset_is_reported_and_the_rest_is_read(read):
    problems = Problems()
    _, second = read({"a.jsonl": lines(DUEE) + lines(DUEE).replace(": 5", ": 4")}, problems)
    assert labels(second) == [("灾害", "地震", [])]
    ((place, kind, detail),) = problems.found
    assert place.endswith("a.jsonl:2") and "does not match" in kind and "汶川" in detail


def test_hidden_copies_are_not_read(read):
    assert len(read({"a.jsonl": lines(OURS), ".backup/a.jsonl": lines(OURS)})) == 1


@pytest.mark.parametrize("content", [CEC, CEC.replace("\n", "\r\n").encode("gbk")])
def test_cec_has_nested_events_and_no_indentation(read, content):
    (document,) = read({"a.xml": content})
    assert document.text == "汶川发生了地震，多人受伤。"
    assert labels(document) == [
        ("emergency", "地震", [("Location", "汶川")]),
        ("stateChange", "受伤", [("Participant", "多人")]),
    ]


@pytest.mark.parametrize(
    ("content", "message"), [(CEC[:-20], "line 1[01]"), ("<a/>", "no <Content>")]
)
def test_other_xml_is_refused(read, content, message):
    with pytest.raises(UserError, match=message):
        read({"a.xml": content})


@pytest.mark.parametrize("sgm", [SGM, SGM.replace("\n", "\r\n").encode("utf-8-sig")])
def test_ace_offsets_skip_tags_and_survive_wrapping(read, sgm):
    labelled = apf(("Victim", "三名士兵"), ("Time-Within", "昨天"))
    (document,) = read({"X1.sgm": sgm, "X1.apf.xml": labelled, "X1.ag.xml": "<AGSet/>"})
    assert labels(document) == [("Injure", "受伤", [("Victim", "三名士兵"), ("Time", "昨天")])]
    assert [entity[:2] for entity in document.entities] == [("PER", "三名士兵"), ("Time", "昨天")]
    assert ontology_of([document]) == shipped_ontology("ace")
    assert align([document], shipped_ontology("ace"), Problems()).parsed.sentences() == [
        "昨天,三名士兵在边境受伤。",
        "军方没有评论。",
    ]


def test_ace_reports_shifted_labels_and_arguments_in_another_sentence(read):
    problems = Problems()
    labelled = apf(("Victim", "三名士兵", 1), ("Agent", "军方"))
    documents = read({"X1.sgm": SGM, "X1.apf.xml": labelled}, problems)
    align(documents, shipped_ontology("ace"), problems)
    kinds = [problem.kind for problem in problems.found]
    assert kinds == ["text that does not match its offsets", "an argument in another sentence"]


@pytest.mark.parametrize(("name", "content"), [("X1.sgm", SGM), ("X1.apf.xml", apf())])
def test_half_an_ace_document_is_an_error(read, name, content):
    with pytest.raises(UserError, match="needs both files"):
        read({name: content})


def test_ace_has_33_types():
    assert len(shipped_ontology("ace").types) == 33


def test_the_public_corpora_are_read_whole(data):
    problems = Problems()
    cec = read_corpus([data / "cec" / "train"], problems)
    assert (len(cec), sum(len(document.events) for document in cec)) == (203, 3585)
    assert len(read_corpus([data / "fewfc" / "dev.jsonl"], problems)) == 899
