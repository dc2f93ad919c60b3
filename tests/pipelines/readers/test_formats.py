"""The same records give the same documents, however they were saved."""

import csv
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceevent_core.errors import UserError
from ceevent_pipelines.readers import ReadOptions, read_documents
from ceevent_pipelines.readers.compression import zstd

RECORDS = [
    {"id": "1", "date": "2026-01-05", "ticker": "000001", "text": "四川汶川發生地震，三人死亡。"},
    {
        "id": "2",
        "date": "2026-02-03",
        "ticker": "600519",
        "text": '他說"起火了", 隨後報警;\r\n多人受傷',
    },
]


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def table(records, separator=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def parquet(columns):
    data = io.BytesIO()
    pq.write_table(pa.table(columns), data, row_group_size=1)
    return data.getvalue()


WRITERS = {
    "a.jsonl": json_lines,
    "a.json": lambda records: json.dumps(records, ensure_ascii=False),
    "indented.JSON": lambda records: json.dumps(records, ensure_ascii=False, indent=2),
    "objects.json": lambda records: "\n".join(json.dumps(r, indent=1) for r in records),
    "lines.json": json_lines,
    "array.jsonl": json.dumps,
    "lines.txt": json_lines,
    "part-00000": json_lines,
    "a.csv": table,
    "a.tsv": lambda records: table(records, "\t"),
    "excel.txt": lambda records: table(records, "\t"),
    "semicolons.csv": lambda records: table(records, ";"),
    "bars.csv": lambda records: table(records, "|"),
    "titled.csv": lambda records: "新聞匯總, 一月\n\nsep=;\n" + table(records, ";") + "\n;;;\n",
    "a.parquet": lambda records: parquet(pa.Table.from_pylist(records)),
}
TEXT_FILES = [name for name in WRITERS if name != "a.parquet"]


def as_records(documents):
    return [{"id": d.id, "date": str(d.date), **d.kept, "text": d.text} for d in documents]


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk", "gb18030", "big5"]
)
def test_every_format_in_every_encoding(read, name, encoding):
    data = WRITERS[name](RECORDS).encode(encoding)
    assert as_records(read(name, data, keep=("ticker",))) == RECORDS


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.parquet"])
@pytest.mark.parametrize(
    ("suffix", "pack"), [(".gz", gzip.compress), (".zst", zstd.compress), ("", gzip.compress)]
)
def test_compressed_in_several_members(read, name, suffix, pack):
    data = WRITERS[name](RECORDS)
    data = data.encode() if isinstance(data, str) else data
    documents = read(name + suffix, pack(data[:50]) + pack(data[50:]), keep=("ticker",))
    assert as_records(documents) == RECORDS


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text('震𠮷"\\,;|\t\r\n []{}:a\u2028\x85'), min_size=1, max_size=4))
def test_any_text_comes_back_exactly(outline, texts):
    records = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    for name, write in WRITERS.items():
        assert outline(name, write(records)) == texts, name


def test_array_records_may_cross_the_reading_buffer(read):
    texts = [f'{"震" * (number % 97)}\\"]}}' for number in range(9000)]
    documents = read("a.json", json.dumps([{"text": text} for text in texts], indent=0))
    assert [(d.line, d.text) for d in documents] == [(2 + 3 * n, t) for n, t in enumerate(texts)]


@pytest.mark.parametrize("name", WRITERS)
def test_field_names_ignore_case_and_spaces(read, name):
    records = [{f" {key.upper()} ": value for key, value in r.items()} for r in RECORDS]
    assert as_records(read(name, WRITERS[name](records), keep=("ticker",))) == RECORDS


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "titled.csv", "a.parquet"])
def test_missing_text_field_lists_the_fields(read, name):
    content = WRITERS[name]([{"编号": "7", "正文": "地震", "时间": "2026年1月5日"}])
    with pytest.raises(UserError, match=f"{name}: no field 'text', found '编号', '正文', '时间'"):
        read(name, content)
    [document] = read(name, content, text_field="正文", id_field="编号", date_field="时间")
    assert (document.id, str(document.date), document.text) == ("7", "2026-01-05", "地震")


@pytest.mark.parametrize(
    ("value", "id_"),
    [
        (7, "7"),
        (7.0, "7"),
        ("7.0", "7"),
        (" 007 ", "007"),
        (2**70, str(2**70)),
        (0, "0"),
        ("", None),
    ],
)
def test_ids(read, value, id_):
    assert read("a.jsonl", json_lines([{"id": value, "text": ""}]))[0].id == id_


def test_kept_columns_are_text(read):
    records = [{"text": "", "tags": ["火", 1]}, {"text": "", "date": "2026-01-05", "tags": 1.5}]
    documents = read("a.jsonl", json_lines(records), keep=("tags", "url"))
    assert [(str(d.date), d.kept) for d in documents] == [
        ("None", {"tags": '["火", 1]', "url": None}),
        ("2026-01-05", {"tags": "1.5", "url": None}),
    ]


def test_parquet_types(read):
    moment = 1767560400 * 10**9 + 1  # 05:00 on 5 January in Shanghai, the 4th in UTC
    columns = {
        "id": [1.0, float("nan")],
        "text": pa.array(["地震", "地震"]).dictionary_encode(),
        "date": pa.array([moment, None], pa.timestamp("ns", "Asia/Shanghai")),
    }
    assert as_records(read("a.parquet.gzip", parquet(columns))) == [
        {"id": "1", "date": "2026-01-05", "text": "地震"},
        {"id": None, "date": "None", "text": "地震"},
    ]


def test_a_text_file_is_one_document_as_it_was_saved(read):
    text = "[快讯]汶川地震\r\n\u3000三人死亡。\r\n"
    [document] = read("新闻 [1]/汶川 1.txt.gz", gzip.compress(text.encode("utf-8-sig")))
    assert (document.id, document.text) == ("汶川 1", text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '\r\n{"text": "甲"}\r\n  \r\n\ufeff{"text": "乙"}'),
        ("a.json", '{"text": "甲",\n "id": 1}\n{"text": "乙"}'),
        ("a.csv", "text\r甲\r\r乙"),
        ("a.csv", "id,text,\n1,甲\n2,乙,,\n"),
        ("a.csv", 'id, text\n1, 甲\n2, "乙"\n'),
        ("a.csv", "id，text\n1，甲\n\ufeffid，text\n2，乙\n"),
    ],
)
def test_files_as_typed_or_joined(outline, name, content):
    assert outline(name, content) == ["甲", "乙"]


def test_a_quote_is_text_in_unquoted_tsv(outline):
    content = 'id\ttext\n1\t"起火了"他说\n2\t"没说完\n3\t地震\n'
    assert outline("a.tsv", content) == ['"起火了"他说', '"没说完', "地震"]


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", ""), ("a.json", "[]"), ("a.csv", "\n")])
def test_no_records(outline, name, content):
    assert outline(name, content) == []


@pytest.mark.parametrize(("given", "told"), [(None, "gb18030"), ("GBK", "gbk")])
def test_the_encoding_is_told_once(given, told):
    found, stream = [], io.BytesIO(table(RECORDS).encode("gbk"))
    list(read_documents(stream, "a.csv", ReadOptions(encoding=given), found.append))
    assert found == [told]
    assert not stream.closed


def test_unknown_encoding():
    with pytest.raises(UserError, match="unknown encoding 'zip'"):
        ReadOptions(encoding="zip")
