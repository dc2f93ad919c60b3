from datetime import date, datetime, timedelta

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceevent_core import load_model
from ceevent_core.assemble.dates import resolve

FRIDAY = date(2026, 1, 2)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("前天", "2025-12-31 day"),
        ("截至昨晚7时", "2026-01-01 day"),
        ("上周五", "2025-12-26 day"),
        ("週六", "2025-12-27 day"),
        ("上周", "2025-12-22 week"),
        ("8日凌晨", "2025-12-08 day"),
        ("当地时间１２月３１日晚", "2025-12-31 day"),
        ("二十九日", "2025-12-29 day"),
        ("去年3月", "2025-03-01 month"),
        ("上个月", "2025-12-01 month"),
        ("三天前", "2025-12-30 day"),
        ("今年", "2026-01-01 year"),
        ("二〇〇八年五月十二日", "2008-05-12 day"),
        ("2018-05-12 10:30", "2018-05-12 day"),
        ("08年5月", "2008-05-01 month"),
        ("18年3月", "2018-03-01 month"),
        ("98年7月5日", "1998-07-05 day"),
        ("去年1-6月", "2025-01-01 month"),
        ("2017至2018年", "2017-01-01 year"),
        ("12月28日至30日", "2025-12-28 day"),
    ],
)
def test_a_phrase_is_resolved_from_the_documents_date(phrase, expected):
    assert "{} {}".format(*resolve(phrase, FRIDAY)) == expected


@pytest.mark.parametrize(
    "phrase",
    [
        "近日",
        "目前",
        "日前",
        "当天",
        "当晚",
        "次日",
        "同年3月",
        "去年同期",
        "下午3时",
        "30日内",
        "3年",
        "3天后",
        "3日后",
        "连续3日",
        "过去12月",
        "两三天前",
        "2月30日",
        "13月",
        "农历8月15日",
        "腊月二十八日",
    ],
)
def test_what_the_text_does_not_settle_stays_null(phrase):
    assert resolve(phrase, FRIDAY) is None


def test_a_plan_may_lie_ahead_and_across_new_year():
    assert resolve("1月8日", date(2025, 12, 30), False)[0] == date(2026, 1, 8)
    assert resolve("1月8日", date(2025, 12, 30), True)[0] == date(2025, 1, 8)
    assert resolve("1月", date(2025, 12, 31), True)[0] == date(2025, 1, 1)
    assert resolve("10月", FRIDAY, False)[0] == date(2026, 10, 1)
    assert resolve("12月31日", FRIDAY, False)[0] == date(2025, 12, 31)


def test_what_did_not_happen_is_dated_only_beyond_doubt():
    model, text = load_model("news"), "8日，青川县发生地震，未造成人员死亡。"
    found = model.extract_many([text] * 2, [FRIDAY, date(2026, 1, 9)])
    assert [[(e.status, e.event_date) for e in events] for events in found] == [
        [("actual", date(2025, 12, 8)), ("negated", None)],
        [("actual", date(2026, 1, 8)), ("negated", date(2026, 1, 8))],
    ]


def test_without_a_documents_date_only_a_full_date_is_resolved():
    assert resolve("2008年5月12日", None) == (date(2008, 5, 12), "day")
    assert resolve("5月12日", None) is resolve("昨天", None) is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.integers(0, 25))
def test_a_recent_day_is_found_from_its_number(today, ago):
    day = today - timedelta(ago)
    assert resolve(f"{day.day}日", today) == resolve(f"{day.month}月{day.day}日", today)
    assert resolve(f"{day.day}日", today) == (day, "day")


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("0139年月日号周星期天前后上下个本今去十两-.(", max_size=9), st.none() | st.dates())
def test_no_phrase_raises(phrase, today):
    assert (resolve(phrase, today) or (0, "day"))[1] in ("day", "week", "month", "year")


def test_the_library_takes_each_texts_date():
    model, text = load_model("emergency"), "昨天，青川县发生地震。"
    found = model.extract_many([text] * 4, [FRIDAY, datetime(2026, 3, 1, 9), None, pd.NaT])
    assert [events[0].event_date for events in found] == [
        date(2026, 1, 1),
        date(2026, 2, 28),
        None,
        None,
    ]
    with pytest.raises(TypeError, match=r"datetime\.date"):
        model.extract(text, "2026-01-02")
