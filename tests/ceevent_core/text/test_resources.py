"""The lexicon, the thesaurus and dependency links."""

import numpy as np
import pytest

from ceevent_core import UserError
from ceevent_core.text.lexicon import Lexicon
from ceevent_core.text.links import DEPENDENT, HEAD, adjacent, linked
from ceevent_core.text.parser import Trees
from ceevent_core.text.thesaurus import Thesaurus
from ceevent_core.text.words import segment, tag_code


def test_a_lexicon_numbers_its_words(find):
    batch, spans = find("地震之后有火灾", "火灾", "之后", "地震", "地")
    assert Lexicon(["地震", "火灾"]).index(batch.parsed, spans).tolist() == [1, -1, 0, -1]
    assert Lexicon([]).index(batch.parsed, spans).tolist() == [-1] * 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_thesaurus_reads_the_same_however_it_is_saved(cilin, tmp_path, encoding):
    text = cilin.read_text("gbk").replace("\n", "\n\n").replace("死亡 丧生", "死亡\t喪生")
    (tmp_path / "t.txt").write_text(text, encoding)
    assert Thesaurus.read(tmp_path / "t.txt") == Thesaurus.read(cilin)
    assert Thesaurus.read(cilin).classes["丧生"] == "ib03"


def test_a_file_that_is_not_cilin_is_refused_with_its_line(tmp_path):
    (tmp_path / "t.txt").write_text("Aa01A01= 人 士\n人,士\n", "utf-8")
    with pytest.raises(UserError, match=r"t\.txt, line 2"):
        Thesaurus.read(tmp_path / "t.txt")


def test_links_match_the_example_of_tian_et_al():
    # 官兵 很快 赶到 了 公里外的 重灾区 。
    relations = ["nsubj", "advmod", "root", "aux", "nmod", "obj", "punct"]
    trees = Trees(
        np.array([2, 2, -1, 2, 5, 2, 2]), np.array([*map(tag_code, relations)], np.uint64)
    )
    links = linked(trees, np.array([2, 5]), 3, 2, head=True)
    assert links.of(np.arange(1, 8)).T.tolist() == [[0, 1, 2, 4, 6], [0, 3, 5, 0, 0]]
    assert links.direction[:, 1].tolist() == [0, HEAD, DEPENDENT, 0, 0]
    assert links.relation[1, 1] == tag_code("obj")


def test_neighbours_stop_at_the_sentence(find):
    words = find("好。工人受伤")[0].once(segment)
    links = adjacent(words, np.array([3]), np.array([3]), 2, 1)
    assert links.of(np.arange(1, 5)).ravel().tolist() == [0, 3, 0]
