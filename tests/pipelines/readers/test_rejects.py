"""Bad input costs the broken record, and is never passed over in silence."""

import gzip
import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ceevent_core.errors import UserError
from ceevent_pipelines.readers import ReadOptions, Reject, limits, read_documents
from ceevent_pipelines.readers.compression import zstd

TEXT = "四川汶川发生地震，造成三人死亡。"
GOOD = f'{{"text": "{TEXT}"}}'


def parquet(texts, **options):
    data = io.BytesIO()
    pq.write_table(pa.table({"text": texts}), data, **options)
    return data.getvalue()


@pytest.mark.parametrize("layout", ["{0}\n{1}\n{0}\n", "[{0},\n{1},\n{0}]"])
@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ('{"text": "没写完', "bad_json"),
        ('{"text": "多"了引号"}', "bad_json"),
        ("{'text': 1}", "bad_json"),
        ('["地震"]', "bad_json"),
        ("null", "bad_json"),
        ('{"id": 3}', "no_text"),
        ('{"text": null}', "no_text"),
        ('{"text": 12}', "no_text"),
        ('{"text": "\\ud83d"}', "bad_bytes"),
        ('{"text": "", "id": "\\udc00"}', "bad_bytes"),
        ('{"text": "", "date": "01/02/2026"}', "bad_date"),
        pytest.param('{"text": "", "id": %s}' % ("1" * 5000), "bad_json", id="long number"),
        pytest.param('{"text": "", "a": %s}' % ("[" * 100 + "]" * 100), "too_deep", id="deep"),
        pytest.param("[" * 20_000 + "]" * 20_000, "too_deep", id="deeper than Python's stack"),
    ],
)
def test_a_broken_json_record(read, layout, record, reason):
    first, reject, last = read("a.json", layout.format(GOOD, record))
    assert (first.text, last.text, last.line) == (TEXT, TEXT, 3)
    assert (reject.source, reject.line, reject.reason) == ("a.json", 2, reason)
    assert reject.raw.rstrip(",\n") == record


@pytest.mark.parametrize(
    "row", ["2,多了,逗号", "少了一列", '2,"没有结尾', '2,"多"了引号"'], ids=range(4)
)
def test_a_broken_csv_row(read, row):
    first, reject, *rest = read("a.csv", f'id,text\n1,"两\n行"\n{row}\n3,火灾\n4,"爆炸"\n')
    assert (reject.line, reject.reason, reject.raw) == (4, "bad_row", row)
    assert [(d.line, d.text) for d in (first, *rest)] == [(2, "两\n行"), (5, "火灾"), (6, "爆炸")]


@pytest.mark.parametrize(
    ("encoding", "bad", "good_lines"),
    [
        ("utf-8", b"\xff", 1),
        ("utf-8", "地震".encode("gbk"), 1),
        ("gbk", b"\xff", 1000),
        ("utf-16-le", b"\x00\xd8", 1000),
    ],
)
def test_bad_bytes_cost_one_line(outline, encoding, bad, good_lines):
    before, after = f"{GOOD}\n" * good_lines + '{"text": "', f'"}}\n{GOOD}\n'
    data = before.encode(encoding) + bad + after.encode(encoding)
    assert outline("a.jsonl", data) == [TEXT] * good_lines + [(good_lines + 1, "bad_bytes"), TEXT]


def test_text_in_another_encoding_is_rejected_with_its_bytes(read):
    [reject] = read("a.txt", "café crème".encode("latin-1"), encoding="utf-8")
    assert (reject.reason, reject.raw) == ("bad_bytes", r"caf\xe9 cr\xe8me")
    assert "--encoding" in reject.detail


def test_bad_bytes_cost_one_parquet_row(outline):
    texts = pa.array([b"a", b"\xff", None, b"b"]).view(pa.string())
    assert outline("a.parquet", parquet(texts)) == ["a", (2, "bad_bytes"), (3, "no_text"), "b"]


TEXTS = [f"第{number**3}起火灾" for number in range(30)]
ARRAY = json.dumps([{"text": text} for text in TEXTS]).encode()
LINES = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS).encode()
FILES = {
    "a.jsonl.gz": gzip.compress(LINES),
    "a.jsonl.zst": zstd.compress(LINES),
    "a.json": ARRAY,
    "a.parquet": parquet(TEXTS),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_anywhere_is_reported(read, name):
    for size in range(2, len(FILES[name]), 3):
        *documents, last = read(name, FILES[name][:size])
        assert isinstance(last, Reject), size
        assert [document.text for document in documents] == TEXTS[: len(documents)]


def test_records_before_the_cut_are_read(outline):
    assert outline("a.jsonl.gz", gzip.compress(LINES)[:-4]) == [*TEXTS, (31, "damaged_file")]


@pytest.mark.parametrize("name", [*FILES, "a.csv", "a.txt"])
def test_damage_never_raises_and_rejects_can_be_stored(read, name):
    chance = random.Random(0)
    for _ in range(60):
        data = bytearray(FILES.get(name) or ("id,text\n" + '1,"火,灾"\n' * 9).encode())
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.choice(b'\0\n"\\,[]{}\x80\xff')
        try:
            items = read(name, bytes(data))
        except UserError as error:
            assert "no field 'text'" in str(error)
            continue
        strings = [i.raw + i.detail if isinstance(i, Reject) else i.text for i in items]
        assert pa.array(strings, pa.string()).to_pylist() == strings


@pytest.mark.parametrize("name", ["a.xlsx", "a.jsonl.bz2", "renamed.csv"])
def test_an_unsupported_file(outline, name):
    assert outline(name, b"PK\x03\x04\x14\0\0\0\x08\0") == [(1, "unsupported_file")]


@pytest.mark.parametrize("name", FILES)
def test_a_failing_stream_is_not_blamed_on_the_file(name):
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise ConnectionResetError
            return super().read(40)

    with pytest.raises(ConnectionResetError):
        list(read_documents(Failing(FILES[name]), name, ReadOptions()))


def test_the_largest_document(outline):
    text = "震" * limits.DOCUMENT_CHARACTERS
    assert outline("a.jsonl", json.dumps({"text": text})) == [text]
    assert outline("a.csv", f"text\n{text}\n{text}震\n") == [text, (3, "too_large")]
    assert outline("a.txt", f"\ufeff{text}震") == [(1, "too_large")]


@pytest.mark.parametrize(
    ("name", "layout", "expected"),
    [
        ("a.jsonl", '{{"text": "{}"}}\r\n{{"text": "b"}}', [(1, "too_large"), "b"]),
        ("a.csv", "text\n{}\nb", [(2, "too_large"), "b"]),
        ("a.json", '[{{"text": "{}', [(1, "too_large"), (2, "damaged_file")]),
    ],
)
def test_an_endless_record(outline, name, layout, expected):
    assert outline(name, layout.format("a" * (limits.RECORD_CHARACTERS + 10))) == expected


@pytest.mark.parametrize("pack", [gzip.compress, zstd.compress])
def test_a_bomb_is_refused_before_its_records(outline, pack):
    assert outline("a.jsonl", pack(b"x\n" * (1 << 19)) * 1000) == [(1, "too_large")]


@pytest.mark.parametrize("use_dictionary", [True, False])
def test_a_parquet_bomb(outline, use_dictionary):
    data = parquet(["a" * 1_500_000] * 20, compression="zstd", use_dictionary=use_dictionary)
    assert outline("a.parquet", data) == [(1, "too_large")]
