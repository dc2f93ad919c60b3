"""A document's date, from the ways that people and programs spell one."""

import datetime
import re
import unicodedata
from functools import lru_cache

from dateutil import parser

from ceevent_core.text.numerals import in_digits

_NO_DATE = {"", "-", "--", "/", "0", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n"}
_NO_DATE |= {"0000-00-00", "0000-00-00 00:00:00", "无", "無", "未知", "不详", "不詳"}
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) *[-/.年_ ] *(\d\d?) *[-/.月_ ] *(\d\d?)(?:\d\d:|(?!\d))")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6}|[t ].*|\.0)?$")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")
_EXCEL_DAYS = re.compile(r"([2-6]\d{4})(?:\.\d+)?")
_CHINA = datetime.timezone(datetime.timedelta(hours=8))


@lru_cache(maxsize=4096)
def parse_date(value: str) -> datetime.date | None:
    """The day as written, or None for a blank. Raises ValueError rather than guess.

    >>> parse_date("2026年1月5日 08:30")
    datetime.date(2026, 1, 5)
    """
    text = in_digits(unicodedata.normalize("NFKC", value).strip().lower())
    if text in _NO_DATE:
        return None
    try:
        readings = _readings(text)
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) != 1:
        fault = "is ambiguous or incomplete" if readings else "is not a date"
        raise ValueError(f"{value!r} {fault}; write year, month and day, as in 2026-01-05")
    return readings.pop()


def _readings(text: str) -> set[datetime.date]:
    if match := _COMPACT.match(text) or _YEAR_FIRST.search(text):
        return {datetime.date(*map(int, match.groups()))}
    if match := _UNIX_TIME.fullmatch(text):
        return {datetime.datetime.fromtimestamp(int(match[1]), _CHINA).date()}
    if match := _EXCEL_DAYS.fullmatch(text):
        return {datetime.date(1899, 12, 30) + datetime.timedelta(int(match[1]))}
    # Opposite assumptions agree only where the text leaves nothing open.
    return {
        parser.parse(
            text.upper(), default=default, dayfirst=day, yearfirst=year, ignoretz=True
        ).date()
        for default, day, year in [
            (datetime.datetime(2000, 1, 1), True, False),
            (datetime.datetime(2004, 3, 2), False, False),
            (datetime.datetime(2000, 1, 1), False, not re.search("[a-z]{3}", text)),
        ]
    }
