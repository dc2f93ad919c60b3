"""When an event happened, from its time argument and its document's date. No clock is read.

docs/counting.md says why the phrases are matched here, and dateutil does only the arithmetic.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from ceevent_core.records import EventColumns
from ceevent_core.text.normalize import normalize
from ceevent_core.text.numerals import in_digits

_STEPS = {"大前": -3, "前": -2, "上上": -2, "昨": -1, "去": -1, "上": -1, "今": 0, "本": 0, "这": 0}
_STEPS |= {"明": 1, "下": 1, "后": 2, "下下": 2, "大后": 3}
_UNITS = {"天": "day", "日": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
# These lean on an earlier sentence or on another calendar, or name no one date.
_UNSETTLED = re.compile(
    r"[同当次翌该那每]1?[年月]|\d周年|[农阴]历|[正冬腊]月|世纪|年代|民国"
    r"|(?:[后前近]第?|连续|过去)\d+[天日月]"
)
_ROUGHLY = re.compile("[一二两三四五六七八九]{2}(?:个?[天周星月]|年前)")  # as in 两三天前
_BEFORE_CLOCK = re.compile(r"(?<=\d)\s+(?=\d\d?[:：])")  # normalizing would drop this space
_UNTIL = r"(?:[至到~—、-]\d{1,4})?"  # a range gives its start
_YEAR = (
    rf"(?P<year>(?:1[89]|20)\d\d|\d\d(?=年\d\d?月)){_UNTIL}年"
    r"|(?P<years>[今本去前明后上])年(?!初?同)"
)
_MONTH = rf"的?(?P<month>\d\d?){_UNTIL}月份?|(?P<months>上上|[本上下这])个?月"
_DAY = rf"(?P<day>\d\d?){_UNTIL}[日号](?:(?<=月\d.)|(?<=月\d\d.)|(?![内后线楼]))"
_PHRASES = [
    r"(?P<numeric>(?:1[89]|20)\d\d[-/.]\d\d?[-/.]\d\d?)",
    r"(?P<count>\d{1,3})个?(?P<unit>天|周|星期|(?<=个)月|年)[以之]?前",
    # Year, month and day may each be left out, but not all three.
    rf"(?:{_YEAR})?(?:{_MONTH})?(?:{_DAY})?(?(year)|(?(years)|(?(month)|(?(months)|(?(day)|(?!))))))",
    r"(?<![如迄现当目此日之以提])(?P<days>大?[前后]|[昨今明])(?:[天日晚晨早夜凌(]|(?<=^[昨今])$)",
    r"(?P<weeks>上上|下下|[本上下这])?个?(?:周|星期|礼拜)"
    r"(?P<weekday>[1-6日天])?(?(weeks)|(?(weekday)|(?!)))",
]
_PHRASE = re.compile(rf"(?<![\d.第])(?:{'|'.join(_PHRASES)})")

# What was denied or called off may lie on either side of the report, so both readings must agree.
_IS_PAST = {
    "actual": [True],
    "possible": [False],
    "negated": [True, False],
    "cancelled": [True, False],
}
_BEHIND = 4  # a plan lies ahead, unless the phrase fits a day this many times closer behind

Dated = tuple[date, str]  # the first day of a period, and its length: day, week, month or year


def is_time(role: str) -> bool:
    return role.lower() in ("time", "date") or role.endswith(("时间", "日期"))


def with_dates(events: EventColumns, document_dates: Sequence[date | None]) -> EventColumns:
    """An event takes the first of its time arguments that can be resolved."""
    times = set(filter(is_time, set(events.argument_role)))
    rows = [row for row, role in enumerate(events.argument_role) if role in times]
    if not rows:
        return events
    owners = events.argument_offsets.searchsorted(rows, "right") - 1
    days, precisions = list(events.event_date), list(events.date_precision)
    for row, event, document in zip(
        rows, owners.tolist(), events.document[owners].tolist(), strict=True
    ):
        phrase, today = events.argument_text[row], document_dates[document]
        readings = {resolve(phrase, today, is_past) for is_past in _IS_PAST[events.status[event]]}
        if not days[event] and len(readings) == 1 and (dated := readings.pop()):
            days[event], precisions[event] = dated
    return replace(events, event_date=days, date_precision=precisions)


@lru_cache(2**14)
def resolve(phrase: str, today: date | None, is_past: bool = True) -> Dated | None:
    """None where the phrase and `today` do not settle it.

    >>> resolve("去年3月", date(2026, 1, 5))
    (datetime.date(2025, 3, 1), 'month')
    """
    try:
        return _resolve(found, today, is_past) if (found := _match(phrase)) else None
    except (ValueError, OverflowError):  # a day that the calendar lacks
        return None


@lru_cache(2**14)
def _match(phrase: str) -> re.Match[str] | None:
    plain = normalize(_BEFORE_CLOCK.sub("t", phrase))
    found = _PHRASE.search(text := in_digits(plain))
    is_settled = found and not (_UNSETTLED.search(text, 0, found.end()) or _ROUGHLY.search(plain))
    return found if is_settled else None


def _resolve(found: re.Match[str], today: date | None, is_past: bool) -> Dated | None:
    if found["numeric"]:
        return date(*map(int, re.split(r"\D", found["numeric"]))), "day"
    year, month, day = (int(found[name] or 0) for name in ("year", "month", "day"))
    precision = "day" if day else "month" if month or found["months"] else "year"
    if day and not month and (found["year"] or found["years"]):
        return None
    if year > 99:
        return date(year, month or 1, day or 1), precision
    if today is None:
        return None

    if found["count"]:
        return _shifted(today, _UNITS[found["unit"]], -int(found["count"]))
    if found["days"]:
        return _shifted(today, "day", _STEPS[found["days"]])
    if found["weeks"] or found["weekday"]:
        unit, step = "week", found["weeks"]
        weekday = int((found["weekday"] or "1").translate(str.maketrans("日天", "77")))
        precision = "day" if found["weekday"] else "week"
    elif found["year"]:
        latest = today.year + 10
        return date(latest - (latest - year) % 100, month or 1, day or 1), precision
    else:
        unit = "year" if month or found["years"] else "month"
        step, weekday = found["years"] or found["months"], 1

    def within(steps: int) -> date | None:
        first, _ = _shifted(today, unit, steps)
        named = first + relativedelta(month=month or None, day=day or None, days=weekday - 1)
        return named if day in (0, named.day) else None  # dateutil clips 30 February

    options = list(filter(None, map(within, [_STEPS[step]] if step else (-1, 0, 1))))
    if is_past and not step:  # a report can be dated a day behind, by a time zone or a late edit
        options = [each for each in options if (each - today).days <= (unit != "week" and day > 0)]
    return min(options, key=lambda each: max(each - today, _BEHIND * (today - each))), precision


def _shifted(today: date, unit: str, steps: int) -> Dated:
    """The period that lies `steps` periods from today's."""
    if unit == "day":
        return today + timedelta(steps), unit
    if unit == "week":
        return today + timedelta(7 * steps - today.weekday()), unit
    if unit == "month":
        return today + relativedelta(months=steps, day=1), unit
    return date(today.year + steps, 1, 1), unit
