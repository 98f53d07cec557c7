"""Years, academic years, quarters and dates, however they are spelled."""

import datetime
import re
from collections.abc import Sequence
from typing import NamedTuple

from algorithms.progress import SILENT, Progress

FIRST_YEAR, LAST_YEAR = 1800, 2100

_YEAR = r"(?:1[89]\d\d|20\d\d|2100)"
_BEFORE = r"(?:(?:fy|ay|yr|year|год|за|в)[ _]?)?"
_AFTER = r"(?: ?(?:уч(?:\.|ебный)? ?)?(?:гг?|год[ауы]?|year)\.?)?(?: ?\[yr\d{4}\])?"
_ONE_YEAR = re.compile(rf"{_BEFORE}({_YEAR})(?:[.,]0+)?{_AFTER}")
_TWO_YEARS = re.compile(rf"{_BEFORE}({_YEAR}) ?[-–—/_] ?(\d\d|\d{{4}}){_AFTER}")
_QUARTERS = (
    re.compile(rf"(?P<year>{_YEAR})[- ]?q(?P<quarter>[1-4])"),
    re.compile(rf"q(?P<quarter>[1-4])[- ]?(?P<year>{_YEAR})"),
    re.compile(rf"(?P<quarter>[1-4]|i{{1,3}}|iv) ?кв(?:\.|артал)? ?(?P<year>{_YEAR}){_AFTER}"),
)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_MONTH = re.compile(rf"({_YEAR})[-m](0[1-9]|1[0-2])")
_TIME = r"(?:[ t]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?z?)?"
_ISO_DATE = re.compile(rf"({_YEAR})[-/.](\d\d?)[-/.](\d\d?){_TIME}")
_LOCAL_DATE = re.compile(rf"(?:на )?(\d\d?)([-/.])(\d\d?)\2({_YEAR}){_TIME}{_AFTER}")
_MONTH_NAMES = (
    *("jan(?:uary)?|янв\\w*", "feb(?:ruary)?|фев\\w*", "mar(?:ch)?|мар(?:та?)?", "apr(?:il)?|апр\\w*"),
    *("may|ма[йя]", "june?|июн[ья]?", "july?|июл[ья]?", "aug(?:ust)?|авг\\w*", "sept?(?:ember)?|сен\\w*"),
    *("oct(?:ober)?|окт\\w*", "nov(?:ember)?|ноя\\w*", "dec(?:ember)?|дек\\w*"),
)
MONTH_NAME = "|".join(_MONTH_NAMES)
_NAMED_MONTH = re.compile(
    rf"(?:на )?(?:(\d\d?)[ -])?(?:({')|('.join(_MONTH_NAMES)}))\.?[ -](?:(\d\d?), )?({_YEAR}){_AFTER}"
)
_IN_NAME = re.compile(
    rf"(?:(?<![^\W_])(?:за|в|in|fy|yr)[ _]?)?(?<!\d){_YEAR}(?:[-–/_](?:\d{{4}}|\d\d))?(?!\d)"
    r"(?: ?(?:гг?|год[ау]?)\b\.?)?",
    re.IGNORECASE,
)


class Period(NamedTuple):
    # Orders periods: 2020, or 2020.25 for the second quarter.
    number: float
    label: str
    date: datetime.date | None = None


def period_of(text: str, *, month_first: bool = False) -> Period | None:
    text = " ".join(text.lower().split())
    if dated := _day(text, month_first):
        return dated
    # A number format with groups of digits shows a year as "2 020".
    if found := _ONE_YEAR.fullmatch(text.replace(" ", "") if len(text) == len("2 020") else text):
        return Period(int(found[1]), found[1])
    if found := _TWO_YEARS.fullmatch(text):
        following = str(int(found[1]) + 1)
        if following.endswith(found[2]):
            return Period(int(found[1]), f"{found[1]}/{following[2:]}")
    for pattern in _QUARTERS:
        if found := pattern.fullmatch(text):
            quarter = _ROMAN.get(found["quarter"]) or int(found["quarter"])
            return Period(int(found["year"]) + (quarter - 1) / 4, f"{found['year']} Q{quarter}")
    if found := _NAMED_MONTH.fullmatch(text):
        day, *months, late_day, year = found.groups()
        month = 1 + [bool(name) for name in months].index(True)
        if day or late_day:
            return _day(f"{year}-{month}-{day or late_day}", False)
        text = f"{year}-{month:02}"
    return _month(text)


def periods_of(texts: Sequence[str], progress: Progress = SILENT) -> list[Period | None]:
    """Periods read together: one order of day and month, and the same date every year means the year."""
    months, periods = [], []
    for index, text in enumerate(texts):
        if index % 5000 == 0:
            progress(index / len(texts))
        months.append(_month(text.lower()))
        periods.append(period_of(text))
    # "2011-12" alone is an academic year, but beside "2011-11" it is December.
    if all(months) and any(month == period for month, period in zip(months, periods, strict=True)):
        return months
    if any(period is None for period in periods):
        american = [period_of(text, month_first=True) for text in texts]
        periods = min(periods, american, key=lambda found: found.count(None))
    dates = [period.date for period in periods if period and period.date]
    if len({(date.month, date.day) for date in dates}) == 1:
        return [Period(p.date.year, str(p.date.year)) if p and p.date else p for p in periods]
    return periods


def day_order_is_unsure(texts: Sequence[str]) -> bool:
    """Whether dates such as 01/02/2024 give other periods when the month is taken to come first."""
    if not any("/" in text for text in texts):
        return False
    usual = [period_of(text) for text in texts]
    american = [period_of(text, month_first=True) for text in texts]
    days = {(period.date.month, period.date.day) for period in usual if period and period.date}
    return len(days) > 1 and usual != american and usual.count(None) == american.count(None)


def split_period(name: str) -> tuple[str, str] | None:
    """A header such as "hdi_1990" or "2020 г." as what it measures (perhaps "") and its period's text."""
    if period_of(name) or period_of(name, month_first=True):
        return "", name
    found = [match for match in _IN_NAME.finditer(name) if period_of(match[0])]
    if not found:
        return None
    # In "GDP (2010 prices) 2020" the period is the last year named.
    match = found[-1]
    rest = f"{name[: match.start()].rstrip(' _.,-–:')} {name[match.end() :].lstrip(' _.,-–:')}"
    stem = " ".join(re.sub(r"[(\[]\s*[)\]]", "", rest).split())
    # R puts an X before a name that starts with a digit.
    return ("" if name == f"X{match[0]}" else stem), match[0]


def _month(text: str) -> Period | None:
    found = _MONTH.fullmatch(text)
    return Period(int(found[1]) + (int(found[2]) - 1) / 12, f"{found[1]}-{found[2]}") if found else None


def _day(text: str, month_first: bool) -> Period | None:
    if found := _ISO_DATE.fullmatch(text):
        year, month, day = found.groups()
    elif found := _LOCAL_DATE.fullmatch(text):
        day, mark, month, year = found.groups()
        if month_first and mark != ".":
            day, month = month, day
    else:
        return None
    try:
        date = datetime.date(int(year), int(month), int(day))
    except ValueError:
        return None
    return Period(date.year + (date.timetuple().tm_yday - 1) / 366, date.isoformat(), date)
