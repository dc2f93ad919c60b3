from dataclasses import replace

import numpy as np
import pytest

from ceevent_core.batch import Batch
from ceevent_core.corpora import Problems
from ceevent_core.mentions import Spans
from ceevent_core.parts import part_class
from ceevent_core.recipes import RECIPES
from ceevent_core.text import parse
from ceevent_core.text.parser import Parser, Trees
from ceevent_core.text.words import segment, tag_code
from ceevent_core.training.train import prepare


@pytest.fixture(scope="session")
def lesson(reports, tmp_path_factory):
    return prepare(RECIPES["li2012-pipeline"], reports, tmp_path_factory.mktemp("m"), Problems())


@pytest.fixture(scope="session")
def part(lesson):
    """Trains a part on the reports, with these settings, and loads it."""

    def load(name, settings=None, **resources):
        recipe = replace(lesson.recipe, settings=settings or {})
        folder = lesson.with_recipe(recipe, **resources).trained(name)
        return part_class(name)(folder, lesson.ontology)

    return load


@pytest.fixture(scope="session")
def find():
    """A batch of one text, and the first place of each word in it."""

    def locate(text, *words):
        batch = Batch(parse([text]))
        start = np.array([batch.parsed.text.index(word) for word in words], np.int64)
        return batch, Spans(start, start + np.array([len(word) for word in words], np.int64))

    return locate


class ClauseParser:
    """Hangs a clause's words on its first verb. Nouns are subjects before it, and objects after."""

    def save(self, folder):
        (folder / "parser.json").write_text("{}")

    def trees(self, batch):
        words = batch.once(segment)
        clause, is_noun = batch.parsed.clause[words.start], words.tagged("n")
        verbs = np.flatnonzero(words.tagged("v"))
        root = {clause[verb]: verb for verb in verbs[::-1]}
        head = np.array([root.get(each, -1) for each in clause])
        every = np.arange(len(head))
        names = np.where(is_noun, np.where(every < head, "nsubj", "obj"), "dep")
        return Trees(
            np.where(head == every, -1, head), np.array([*map(tag_code, names)], np.uint64)
        )


@pytest.fixture
def clause_parser(monkeypatch):
    """Stands in for stanza, so that the parts that read trees are tested without it."""
    parser = ClauseParser()
    monkeypatch.setattr(Parser, "required_by", lambda folder: parser)
    return parser
