"""Runs the real stanza, with a parser trained for a few steps on a made-up treebank."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

from ceevent_core import UserError, load_model
from ceevent_core.text import parser as module
from ceevent_core.text.parser import VARIABLE, Parser
from ceevent_core.text.words import segment
from ceevent_pipelines.cli import main

pytest.importorskip("stanza")

TREE = [("工人", "NOUN", 2, "nsubj"), ("受伤", "VERB", 0, "root"), ("。", "PUNCT", 2, "punct")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sentence = "\n".join(
        f"{i}\t{word}\t{word}\t{tag}\t{tag}\t_\t{head}\t{relation}\t_\t_"
        for i, (word, tag, head, relation) in enumerate(TREE, 1)
    )
    script = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "small_parser.py"))
    output = tmp_path_factory.mktemp("parser")
    script["train"]([sentence] * 8, [sentence], output, steps=12)
    return output


@pytest.fixture(scope="module")
def model(folder, reports_file, tmp_path_factory):
    output = tmp_path_factory.mktemp("trained") / "model"
    options = ["--recipe", "tian2012", "--parser", str(folder), "--output", str(output)]
    assert main(["train", str(reports_file), *options]) == 0
    return output


def test_heads_index_the_words_of_the_batch(folder, find):
    batch, _ = find("工人受伤。工人受伤。")
    trees = Parser(folder).trees(batch)
    assert trees.head.tolist() == [1, -1, 1, 4, -1, 4]
    assert len(trees.relation) == len(batch.once(segment).start)
    assert Parser(folder).trees(batch) is trees


def test_a_model_with_a_parser_extracts(model):
    assert [event.trigger for event in load_model(model).extract("事后工人受伤。")] == ["受伤"]
    assert not list(model.glob("*.pt"))


def test_it_refuses_to_run_without_its_parser(model, folder, tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "moved"))
    with pytest.raises(UserError, match=f"no usable stanza parser.*{VARIABLE}"):
        load_model(model)
    shutil.copytree(folder, tmp_path / "moved")
    assert load_model(model).extract("事后工人受伤。")
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    with pytest.raises(UserError, match="needs stanza"):
        load_model(model)


def test_another_parser_will_not_do(folder, tmp_path):
    (tmp_path / "parser.json").write_text(
        json.dumps({"folder": str(folder), "weights": ["a", "b"]})
    )
    with pytest.raises(UserError, match="another parser's weights"):
        Parser.required_by(tmp_path)
