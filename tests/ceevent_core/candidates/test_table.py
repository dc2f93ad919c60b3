import pytest

from ceevent_core.candidates.table import Table
from ceevent_core.text.lexicon import quote
from ceevent_core.text.thesaurus import Thesaurus


@pytest.fixture(scope="module")
def table(lesson, cilin):
    return Table.learn(lesson.with_recipe(lesson.recipe, thesaurus=Thesaurus.read(cilin)))


def test_an_entry_has_the_seven_fields(table):
    entries = {entry.denoter: entry for entry in table.entries}
    synonyms = [entries["丧生"].id, entries["丧命"].id]
    assert entries["死亡"][1:] == ("死亡", "v", "harm", 15, 15 / 65, synonyms)
    assert [entry.id for entry in table.entries] == list(range(1, len(entries) + 1))


def test_synonyms_inherit_and_related_words_stay_out(table):
    entries = {entry.denoter: entry for entry in table.entries}
    assert entries["丧生"][2:6] == entries["死亡"][2:6]
    assert entries["死亡"].id in entries["丧生"].synIndex
    assert "葬礼" not in entries


def test_candidates_are_the_tables_words(table, find):
    batch, _ = find("火灾中有人丧生，葬礼很隆重。")
    assert quote(batch.parsed, table.candidates(batch)) == ["火灾", "丧生"]


def test_it_survives_a_round_trip(table, tmp_path):
    table.write(tmp_path)
    assert Table.read(tmp_path).entries == table.entries
