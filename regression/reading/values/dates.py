"""Dates and times in their usual spellings."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from regression.reading.cells import PADDING
from regression.reading.values.shapes import Group, is_missing

# English, German, French, Spanish, Portuguese, Italian, Dutch and Russian, in full or cut short.
_MONTHS = [
    "january januar janvier enero janeiro gennaio januari январь января",
    "february februar février febrero fevereiro febbraio februari февраль февраля",
    "march märz mrz mars marzo março maart mrt март марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maio maggio mei май мая",
    "june juni juin junio junho giugno июнь июня",
    "july juli juillet julio julho luglio июль июля",
    "august août agosto augustus август августа",
    "september septembre septiembre setembro settembre сентябрь сентября",
    "october oktober octobre octubre outubro ottobre октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december dezember décembre diciembre dezembro dicembre декабрь декабря",
]
_MONTH_NUMBERS = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|\.)?"
_GAP = r"(?:[-/ ]|,? +| de | of )?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_TIME = (
    r"(?:(?:T|:|,? +(?:at )?)(?P<hour>99?)[:.](?P<minute>99)(?:[:.](?P<second>99)(?:[.,](?P<fraction>9{1,6})9*)?)?"
    r"\s*(?P<half>[ap]\.?m\.?)?\s*(?:Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<zone_hour>99):?(?P<zone_minute>99)?)?)?"
)
_PATTERNS = [
    re.compile(f"[{PADDING}]*{_WEEKDAY}{date}{_TIME}[{PADDING}]*", re.IGNORECASE)
    for date in (
        r"(?P<year>9999)(?P<gap>[-/.]|\. )(?P<month>99?)(?P=gap)(?P<day>99?)\.?",
        r"(?P<first>99?)(?P<gap>[-/.]|\. )(?P<next>99?)(?P=gap)(?P<year>9999|99)\.?",
        r"(?P<year>9999) ?[年년] ?(?P<month>99?) ?[月월](?: ?(?P<day>99?) ?[日일])?",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}(?P<year>9999|99)(?: г\.?)?",
        rf"{_NAME}{_GAP}{_DAY}(?:[-/]|,? +|,)(?P<year>9999|99)",
        rf"(?P<year>9999)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}{_GAP}(?P<year>9999|(?<=-)99)",
        r"(?P<year>9999)[-/M](?P<month>99)",
        r"(?P<month>99?)/(?P<year>9999)",
        r"(?P<year>9999)[- ]?Q(?P<quarter>9)",
        r"Q(?P<quarter>9)[-/ ](?P<year>9999)",
    )
]
_NOT_A_TIME = np.datetime64("NaT", "us")
_FIRST_YEAR, _LAST_YEAR = 1500, 2299
USUAL_CENTURY = 1950  # two-digit years run from here to 2049, unless their column suggests otherwise
_MONTH_STARTS = np.arange(f"{_FIRST_YEAR}-01", f"{_LAST_YEAR + 1}-02", dtype="M8[M]").astype("M8[us]")
_DAY_LENGTH = np.timedelta64(86_400_000_000, "us")
_LONGEST_DATE = 80  # characters
_DAY_ZERO, _MOST_DAYS = np.datetime64("1899-12-30", "us"), 1e5  # as a spreadsheet counts


@dataclass
class Dates:
    """A column read as dates both ways round, before the rest of the file has settled 01/02/2024."""

    day_first: np.ndarray
    month_first: np.ndarray
    filled: np.ndarray
    markers: set[str] = field(default_factory=set)
    ordered: bool = False  # some cells give day and month as bare numbers before the year
    dotted: bool = False
    in_utc: bool = False
    first_year: int = USUAL_CENTURY
    short_years: set[int] = field(default_factory=set)  # those written with two digits, as read
    full_years: set[int] = field(default_factory=set)
    has_days: bool = False

    def settled(self, day_first: bool) -> np.ndarray:
        return self.day_first if day_first else self.month_first

    def at(self, positions: np.ndarray) -> "Dates":
        day_first = self.day_first[positions]
        month_first = self.month_first[positions] if self.ordered else day_first
        return replace(self, day_first=day_first, month_first=month_first, filled=self.filled[positions])

    @cached_property
    def proof(self) -> bool | None:
        """True if more cells are dates with the day first, False if fewer, None if the column cannot tell."""
        lead = np.count_nonzero(np.isnat(self.month_first)) - np.count_nonzero(np.isnat(self.day_first))
        return bool(lead > 0) if lead else None

    @cached_property
    def strays(self) -> np.ndarray:
        return np.flatnonzero(self.filled & np.isnat(self.settled(bool(self.proof))))


@lru_cache(maxsize=4096)
def date_parts(shape: str) -> re.Match[str] | None:
    if "99" not in shape or len(shape) > _LONGEST_DATE:
        return None
    matches = filter(None, (pattern.fullmatch(shape) for pattern in _PATTERNS))
    return next((m for m in matches if m.groupdict().get("name", "may").casefold() in _MONTH_NUMBERS), None)


def read_dates(groups: list[Group], length: int, first_year: int | None) -> Dates:
    """Two-digit years fall in the century from `first_year`, or else in the one that keeps the dates closest."""
    dates = _read_in_century(groups, length, first_year or USUAL_CENTURY)
    if first_year is None and dates.short_years:
        start = _closest_century(dates)
        if not all(start <= year < start + 100 for year in dates.short_years):
            return _read_in_century(groups, length, start)
    return dates


def century_around(earliest: int, latest: int) -> int:
    """The first year of the century that has these years in its middle."""
    return (earliest + latest + 1) // 2 - 50


def _closest_century(dates: Dates) -> int:
    if dates.full_years:
        return century_around(min(dates.full_years), max(dates.full_years))
    # The century starts after the longest gap. The years beyond that gap move back, never further into the future.
    years = sorted(dates.short_years)
    after_gap = int(np.argmax(np.diff(years, prepend=years[-1] - 100)))
    return years[after_gap] - 100 if after_gap else USUAL_CENTURY


def _read_in_century(groups: list[Group], length: int, first_year: int) -> Dates:
    dates = Dates(
        np.full(length, _NOT_A_TIME), np.full(length, _NOT_A_TIME), np.ones(length, bool), first_year=first_year
    )
    zones = []
    for group in groups:
        if match := date_parts(group.shape):
            parts = {name: group.integers(*match.span(name)) for name, text in match.groupdict().items() if text}
            _fill(dates, group.rows, match, parts)
            minutes = parts.get("zone_hour", np.zeros(1, np.int64)) * 60 + parts.get("zone_minute", 0)
            zones.append((group.rows, (-minutes if match["sign"] == "-" else minutes).astype("m8[m]")))
        elif is_missing(group.shape):
            dates.markers |= {group.first()} - {""}
            dates.filled[group.rows] = False
    # With one offset throughout, the local clock is what the analyst thinks in.
    dates.in_utc = any((offsets != zones[0][1][0]).any() for _, offsets in zones)
    for rows, offsets in zones if dates.in_utc else ():
        dates.day_first[rows] -= offsets
        dates.month_first[rows] -= offsets
    return dates


def _fill(dates: Dates, rows: np.ndarray, match: re.Match[str], parts: dict[str, np.ndarray]) -> None:
    year, clock = parts["year"], _clock(match, parts)
    if is_short := len(match["year"]) == 2:
        year = dates.first_year + (year - dates.first_year) % 100
    if "first" in parts:
        dates.day_first[rows] = calendar_days(year, parts["next"], parts["first"]) + clock
        dates.month_first[rows] = calendar_days(year, parts["first"], parts["next"]) + clock
        dates.ordered = True
        dates.dotted |= "." in match["gap"]
    else:
        if "quarter" in parts:
            parts["month"] = 3 * parts["quarter"] - 2
        month = np.array(_MONTH_NUMBERS[match["name"].casefold()]) if "name" in parts else parts["month"]
        days = calendar_days(year, month, parts.get("day", np.array(1)))
        dates.day_first[rows] = dates.month_first[rows] = days + clock
    valid = ~(np.isnat(dates.day_first[rows]) & np.isnat(dates.month_first[rows]))
    (dates.short_years if is_short else dates.full_years).update(np.flatnonzero(np.bincount(year[valid])).tolist())
    dates.has_days |= "first" in parts or "day" in parts


def in_calendar(moments: np.ndarray) -> np.ndarray:
    """False for 0001-01-01 and 9999-12-31, which databases write for "unknown"."""
    return np.asarray((moments >= _MONTH_STARTS[0]) & (moments < _MONTH_STARTS[-1]))


def calendar_days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """NaT where there is no such day: 31 February must not roll over into March."""
    valid = (year >= _FIRST_YEAR) & (year <= _LAST_YEAR) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - _FIRST_YEAR) * 12 + month - 1, 0)
    days = _MONTH_STARTS[months] + (day - 1) * _DAY_LENGTH
    return np.where(valid & (days < _MONTH_STARTS[months + 1]), days, _NOT_A_TIME)


def _clock(match: re.Match[str], parts: dict[str, np.ndarray]) -> np.ndarray:
    if "hour" not in parts:
        return np.zeros(1, "m8[us]")
    hour, minute, second = parts["hour"], parts["minute"], parts.get("second", 0)
    valid = (hour <= 24) & (minute < 60) & (second <= 60)
    if match["half"]:
        hour = hour % 12 + (12 if match["half"][0] in "pP" else 0)
    fraction = parts.get("fraction", 0) * 10 ** (6 - len(match["fraction"] or ""))
    elapsed = ((hour * 60 + minute) * 60 + second) * 1_000_000 + fraction
    return np.where(valid, elapsed.astype("m8[us]"), np.timedelta64("NaT"))


def dates_from_numbers(values: np.ndarray) -> np.ndarray:
    """Reads 20240131, a year, or a spreadsheet's count of days. NaT for other numbers."""
    known = np.where((values >= 1) & (values < 1e8), values, 0)
    whole = known.astype(np.int64)
    if _FIRST_YEAR <= whole.max() <= _LAST_YEAR:
        return calendar_days(whole, np.array(1), np.array(1))
    if whole.max() >= _FIRST_YEAR * 10_000:
        return calendar_days(whole // 10_000, whole // 100 % 100, whole % 100)
    moments = _DAY_ZERO + np.rint(np.minimum(known, _MOST_DAYS) * 86_400).astype("m8[s]")
    return np.where((known > 0) & (known < _MOST_DAYS), moments, _NOT_A_TIME)
