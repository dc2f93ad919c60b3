import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceevent_pipelines.readers import parse_date

SPELLINGS = """
2026-01-05|2026/1/5|2026.01.05|20260105|20260105083000|2026-01-05T23:30:00Z
2026-01-05 08:30:00+08:00|1767560400|1767560400000|46027|46027.35
2026年1月5日|2026年01月05日08:30|2026 年 1 月 5 号 星期一|２０２６年１月５日|二〇二六年一月五日
发布时间：2026-01-05 08:30|2026-01-0508:30|Jan 5, 2026|5 January 2026|05-Jan-26
Mon, 05 Jan 2026 08:30:00 GMT
"""


@pytest.mark.parametrize("spelling", SPELLINGS.strip().replace("\n", "|").split("|"))
def test_spellings(spelling):
    assert parse_date(spelling) == datetime.date(2026, 1, 5)


@pytest.mark.parametrize("spelling", ["25/12/2026", "12/25/2026", "二零二六年十二月二十五日"])
def test_only_one_reading(spelling):
    assert parse_date(spelling) == datetime.date(2026, 12, 25)


@pytest.mark.parametrize("blank", ["", " ", "NULL", "N/A", "NaT", "未知", "0000-00-00"])
def test_blank(blank):
    assert parse_date(blank) is None


@pytest.mark.parametrize(
    "value",
    ["01/02/2026", "26/1/5", "2026-01", "2026", "1月5日", "08:30", "2026-02-30", "昨天", "Monday"],
)
def test_nothing_is_guessed(value):
    with pytest.raises(ValueError, match=value):
        parse_date(value)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.dates(datetime.date(1950, 1, 1), datetime.date(2099, 1, 1)))
def test_any_day(day):
    for layout in ("%Y-%m-%d 12:00", "%Y%m%d", "%Y年%m月%d日", "%b %d, %Y", "%d %B %Y"):
        assert parse_date(day.strftime(layout)) == day
