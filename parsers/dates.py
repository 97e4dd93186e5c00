"""Dates as match files write them. One that can be read two ways is not read."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from parsers.errors import quote
from parsers.rules.model import Note

_NUMBERS = re.compile(r"(\d{1,4})([-./ ]) ?(\d\d?)[-./ ] ?(\d{1,4})(?![0-9])", re.ASCII)
_TIME = re.compile(r"(\d\d?)[.:h](\d\d)(?:[.:](\d\d))?\s*(?:([ap])\.?m\b)?", re.ASCII | re.I)
_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", re.ASCII | re.I)
_MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec"
_FIRST_YEAR = 1901
_ZERO_DAYS = {date(1904, 1, 1), date(1969, 12, 31), date(1970, 1, 1), date(1980, 1, 1)}
"""What a clock that was never set shows. West of Greenwich, Unix time starts in 1969."""
_TIME_ZONES = timedelta(days=1)


def believable(start: datetime | None, notes: list[Note]) -> datetime | None:
    """The start, unless it is in the future or a zero date: then None, and a warning in `notes`.

    >>> believable(datetime(1970, 1, 1), []) is None
    True
    """
    if start is None:
        return None
    day = start.date()
    if day > date.today() + _TIME_ZONES:
        doubt = "is in the future"
    elif day.year < _FIRST_YEAR or day in _ZERO_DAYS:
        doubt = "is what programs write when they have no date"
    else:
        return start
    notes.append(Note("date", f"{day.isoformat()} {doubt}; no date is kept"))
    return None


def read_date(written: str, time: str, notes: list[Note]) -> tuple[datetime | None, bool]:
    """The start of a match and whether its time of day is known. A doubt is added to `notes`.

    >>> read_date("16/09/2023", "18.37", [])
    (datetime.datetime(2023, 9, 16, 18, 37), True)
    """
    written = written.strip()[:100]
    if not re.search("[0-9]", written) or "?" in written:  # The file says that it has no date.
        return None, False
    found = _NUMBERS.match(written)
    days = set()
    for year, month, day in _numeric_readings(found) if found else _worded_readings(written):
        with suppress(ValueError):
            days.add(datetime(year, month, day))
    if len(days) != 1:
        doubt = "could have the day or the month first" if days else "is no date"
        notes.append(Note("date", f"{quote(written)} {doubt}; no date is kept"))
        return None, False
    start = believable(days.pop(), notes)
    if start is None:
        return None, False
    if clock := _TIME.match(
        time.strip() or (written[found.end() :].lstrip("T ,") if found else "")
    ):
        hour = int(clock[1])
        if clock[4]:
            hour = hour % 12 + 12 * (clock[4].lower() == "p")
        with suppress(ValueError):
            return start.replace(hour=hour, minute=int(clock[2]), second=int(clock[3] or 0)), True
    return start, False


def _numeric_readings(found: re.Match[str]) -> list[tuple[int, int, int]]:
    first, second, third = int(found[1]), int(found[3]), int(found[4])
    if len(found[1]) == 4:
        return [(first, second, third)]
    if len(found[4]) == 2:
        if found[2] == "-":  # The year could be at either end.
            return [(2000 + first, second, third), (2000 + third, second, first)]
        third += 2000 if third < 70 else 1900
    day_first = (third, second, first)
    return [day_first] if found[2] == "." else [day_first, (third, first, second)]


def _worded_readings(written: str) -> list[tuple[int, int, int]]:
    if compact := re.fullmatch(r"([0-9]{4})([0-9]{2})([0-9]{2})", written):
        return [(int(compact[1]), int(compact[2]), int(compact[3]))]
    month = _MONTH.search(written)
    year = re.search(r"\b[0-9]{4}\b", written)
    day = re.search(r"(?<![0-9:])[0-9]{1,2}(?![0-9:])", written)
    if not (month and year and day):
        return []
    return [(int(year[0]), _MONTHS.index(month[1].lower()) // 3 + 1, int(day[0]))]
