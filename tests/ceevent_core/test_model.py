"""What every bundled model promises."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice, pairwise
from pathlib import Path

import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceevent_core import UserError, load_model
from ceevent_core.store import MANIFEST, bundled_models, find_model

EXAMPLES = Path(__file__).parents[2] / "examples" / "news.jsonl"
TEXTS = [json.loads(line)["text"] for line in EXAMPLES.read_text(encoding="utf-8").splitlines()]
PIECES = [
    *["昨天青川县发生地震", "12人受伤", "甲公司收购乙公司股权", "發生火災", "，", "。"],
    *["😀", "𠮷", "\u3000", "\u200b", "\r\n", " ", "㈱", "ﬁ", "…", "e\u0301", "İ", "\x00"],
]


@pytest.fixture(scope="module", params=bundled_models())
def model(request):
    return load_model(request.param)


def places(events):
    return [(e.type, e.start, e.end, [a[:4] for a in e.arguments]) for e in events]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_offsets_slice_back(model, text):
    for event in model.extract(text):
        assert text[event.start : event.end] == event.trigger
        assert event.trigger in event.sentence
        assert event.sentence in text
        assert 0 < event.confidence <= 1
        for argument in event.arguments:
            assert text[argument.start : argument.end] == argument.text
            assert argument.role in model.ontology.events[event.type]


@pytest.mark.parametrize("text", ["", "\n", "An earthquake killed 12.", "東京で地震が発生した。"])
def test_empty_and_foreign_text_has_no_events(model, text):
    assert model.extract(text) == []


def test_events_do_not_depend_on_the_batch(model):
    alone = [model.extract(text) for text in TEXTS]
    assert any(alone)
    together = list(model.extract_many(TEXTS[::-1] * 3))[::-1]
    assert list(map(places, together)) == list(map(places, alone * 3))
    confidences = [
        [e.confidence for events in run for e in events] for run in (together, alone * 3)
    ]
    assert confidences[0] == pytest.approx(confidences[1], abs=1.01e-4)


def test_threads_share_a_model(model):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.extract, TEXTS * 10)) == list(map(model.extract, TEXTS)) * 10


def test_extract_many_is_lazy(model):
    assert len(list(islice(model.extract_many(cycle(TEXTS)), 3))) == 3


def test_without_punctuation_no_trigger_is_cut_or_doubled(model):
    unit = "昨天青川县发生地震消防官兵赶赴灾区远帆科技以五亿元收购星桥软件的股权"
    events = model.extract(unit * 200)  # windows and discourses cut it at many places
    spans = sorted({(event.start, event.end) for event in events})
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert len({(e.start, e.type, e.arguments) for e in events}) == len(events)
    word = "收购" if "收购" in model.ontology.types else "赶赴"
    assert sum(unit[start % len(unit) :][: end - start] == word for start, end in spans) == 200


def test_a_model_loads_and_runs_without_beam_torch_or_scikit_learn(model):
    code = (
        f"import sys, ceevent_core; ceevent_core.load_model({model.manifest.name!r})"
        ".extract('发生地震'); print({'apache_beam', 'torch', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_bundled_model_is_under_ten_megabytes(model):
    assert sum(path.stat().st_size for path in model.folder.iterdir()) < 10_000_000


def test_a_damaged_model_is_refused_by_name(model, tmp_path):
    copy = shutil.copytree(model.folder, tmp_path / "copy")
    name = next(iter(model.manifest.files))
    (copy / name).write_bytes(b"")
    with pytest.raises(UserError, match=f"{name} is missing or damaged"):
        load_model(copy)


def test_a_later_format_says_to_upgrade(tmp_path):
    manifest = json.loads((find_model("emergency") / MANIFEST).read_bytes())
    (tmp_path / MANIFEST).write_text(json.dumps({**manifest, "format": 99}))
    with pytest.raises(UserError, match="format 99; upgrade"):
        load_model(tmp_path)


def test_an_unknown_model_lists_the_bundled_ones():
    with pytest.raises(UserError, match="unknown model 'nope': expected emergency"):
        load_model("nope")


FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
CHANGES = {
    "traditional": opencc.OpenCC("s2t").convert,
    "taiwan": opencc.OpenCC("s2tw").convert,
    "full-width": lambda text: text.translate(FULL_WIDTH),
    "wrapped": lambda text: "\n".join(text[i : i + 25] for i in range(0, len(text), 25)),
    "wrapped by paragraph": lambda text: "\n".join(
        line[i : i + 17] for line in text.split("\n") for i in range(0, len(line), 17)
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_98_percent_of_events_survive(model, change, data):
    from ceevent_core.corpora import Problems, read_corpus

    corpus = "fewfc/dev.jsonl" if model.ontology.name == "fewfc" else "cec/dev"
    texts = [document.text for document in read_corpus([data / corpus], Problems())[:300]]

    def found(texts):
        return {
            (index, event.type, len("".join(text[: event.start].split())), len(event.arguments))
            for index, (text, events) in enumerate(
                zip(texts, model.extract_many(texts), strict=True)
            )
            for event in events
        }

    before, after = found(texts), found(list(map(CHANGES[change], texts)))
    assert len(before & after) >= 0.98 * len(before) > 100


def test_two_earthquakes_in_a_sentence_keep_their_own_time_and_place():
    events = load_model("emergency").extract("8日，青川县发生地震，10日，云南盈江县也发生地震。")
    assert [[argument.text for argument in event.arguments] for event in events] == [
        ["8日", "青川县"],
        ["10日", "云南盈江县"],
    ]
