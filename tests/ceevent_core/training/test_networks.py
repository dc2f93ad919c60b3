"""Trains tiny networks through the command, on a language of a few sentence patterns."""

import json
import random
import sys

import pytest

from ceevent_core import load_model
from ceevent_core.store import CARD
from ceevent_pipelines.cli import main

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

FIRMS = ["远帆科技", "星桥软件", "江州银行", "青川电力", "北辰药业", "东岭"]
VERBS = {"buy": "收购", "sue": "起诉", "fund": "资助"}


def write_corpus(path, types, size):
    choose = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for _ in range(size):
            type_, lead = choose.choice(types), choose.choice(["", "昨天，", "据悉，"])
            who, whom = choose.sample(FIRMS, 2)
            at = len(lead + who)
            arguments = [
                {"role": "who", "start": len(lead), "end": at},
                {"role": f"whom-{type_}", "start": at + 2, "end": at + 2 + len(whom)},
            ]
            event = {"type": type_, "start": at, "end": at + 2, "arguments": arguments}
            text = f"{lead}{who}{VERBS[type_]}{whom}。{whom}天气很好。"
            print(json.dumps({"text": text, "events": [event]}), file=file)
    return str(path)


def facts(model, text):
    return [(e.type, *(a[:2] for a in e.arguments)) for e in load_model(model).extract(text)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("networks")


@pytest.fixture(scope="module")
def options(folder):
    """A corpus, and an encoder in a local folder."""
    characters = sorted(set("".join([*FIRMS, *VERBS.values(), "昨天据悉气很好,。"])))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    encoder = folder / "encoder"
    transformers.BertTokenizer(dict(zip(tokens, range(99), strict=False))).save_pretrained(encoder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=128,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    transformers.BertModel(config).save_pretrained(encoder)
    corpus = write_corpus(folder / "corpus.jsonl", ["buy", "sue"], 240)
    return ["train", corpus, "--encoder", str(encoder), "--set", "epochs=120"]


@pytest.fixture(scope="module")
def fast(folder, options):
    (folder / "news.txt").write_text("东岭很好。" * 9, encoding="gbk")
    more = ["--unlabelled", str(folder / "news.txt"), "--output", str(folder / "fast")]
    more += ["--set", "teachers=2"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ceevent_core.training.neural.student.FEWEST_STEPS", 200)
        assert main([*options, *more]) == 0
    return folder / "fast"


def test_fast_learns_triggers_and_roles_and_leaves_only_the_model(fast):
    assert facts(fast, "东岭起诉远帆科技。") == [("sue", ("who", "东岭"), ("whom-sue", "远帆科技"))]
    assert facts(fast, "东岭天气很好。") == []
    assert "| sue |" in (fast / CARD).read_text(encoding="utf-8")
    assert not list(fast.parent.glob(".*"))


def test_with_no_teacher_no_encoder_is_needed(folder, options, monkeypatch):
    monkeypatch.setattr("ceevent_core.training.neural.student.FEWEST_STEPS", 80)
    alone = ["--encoder", str(folder / "absent"), "--set", "teachers=0"]
    assert main([*options, *alone, "--output", str(folder / "alone")]) == 0
    expected = [("buy", ("who", "东岭"), ("whom-buy", "远帆科技"))]
    assert facts(folder / "alone", "东岭收购远帆科技。") == expected


def test_a_word_beyond_the_convolutions_reach_decides_an_event(folder, monkeypatch):
    monkeypatch.setattr("ceevent_core.training.neural.student.FEWEST_STEPS", 120)
    choose = random.Random(0)

    def record(real):
        between = "".join(choose.choices("天气很好", k=choose.randrange(30, 40)))
        text = f"{'公告' if real else '传闻'}{between}东岭收购。"
        event = {"type": "buy", "start": len(text) - 3, "end": len(text) - 1, "arguments": []}
        return {"text": text, "events": [event] * real}

    corpus, model = folder / "far.jsonl", folder / "far"
    corpus.write_text("\n".join(json.dumps(record(i % 2)) for i in range(200)))
    assert main(["train", str(corpus), "--set", "teachers=0", "--output", str(model)]) == 0
    texts = [record(i % 2)["text"] for i in range(20)]
    assert list(map(len, load_model(model).extract_many(texts))) == [0, 1] * 10


def test_from_adds_a_type_and_forgets_none(fast, folder, capsys, monkeypatch):
    monkeypatch.setattr("ceevent_core.training.neural.improve.STEPS", 120)
    corpus = write_corpus(folder / "new.jsonl", ["fund"], 40)
    assert main(["train", corpus, "--from", str(fast), "--output", str(folder / "more")]) == 0
    assert capsys.readouterr().out.count("TC ") == 2  # before and after
    for type_, verb in VERBS.items():
        expected = [(type_, ("who", "东岭"), (f"whom-{type_}", "北辰药业"))]
        assert facts(folder / "more", f"东岭{verb}北辰药业。") == expected


def test_an_interrupted_run_resumes_to_the_same_model(folder, options, monkeypatch):
    from ceevent_core.training.neural import loop, teacher

    def train(name):
        output = str(folder / name / "bert")
        return main([*options, "--set", "epochs=3", "--recipe", "bert", "--output", output])

    assert train("clean") == 0
    steps, real = [], teacher.event_loss

    def interrupted(*arguments):
        steps.append(None)
        if len(steps) == 9:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(teacher, "event_loss", interrupted)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    assert train("resumed") == 130
    assert train("resumed") == 0
    assert len(steps) < 9 + 3 * 8 - 4  # it did not start again
    assert load_model(folder / "resumed/bert").id == load_model(folder / "clean/bert").id


def test_an_encoder_that_cannot_be_loaded_says_what_to_do(folder, options, capsys):
    (folder / "empty").mkdir()
    assert main([*options, "--encoder", str(folder / "empty"), "--output", str(folder / "x")]) == 2
    assert "pass its folder as --encoder" in capsys.readouterr().err


def test_a_failed_download_names_its_cause(folder, options, capsys, monkeypatch):
    def fail(*_, **__):
        raise OSError("Can't load the model") from TimeoutError("timed out")

    monkeypatch.setattr(transformers.AutoModel, "from_pretrained", fail)
    assert main([*options, "--output", str(folder / "x")]) == 2
    assert "(timed out)" in capsys.readouterr().err


def test_without_torch_the_extra_is_named(folder, options, capsys, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("ceevent_core.training.neural")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert main([*options, "--output", str(folder / "x")]) == 2
    assert "pip install '.[train]'" in capsys.readouterr().err
