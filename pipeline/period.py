"""A span of days: what a report, a study or a list covers."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from pipeline.errors import SettingsError
from pipeline.formats import long_date

_DAY = timedelta(days=1)
_UNITS = ("day", "week", "month", "year")
_FORMS = "all, day, week, month, year, or one such as 2026, 2026-11, 2026-W47 or 2026-11-30"
_EARLIEST = date(1000, 1, 1)


@dataclass(frozen=True)
class Period:
    """From `since` to `until`, both included. None leaves that end open."""

    name: str  # fit for a file name
    label: str  # fit for a sentence
    since: date | None = None
    until: date | None = None

    @property
    def days(self) -> dict[str, date | None]:
        """The values of a query's `$since` and `$until`."""
        return {"since": self.since, "until": self.until}


ALL_TIME = Period("all", "the whole archive")


def before(day: date) -> Period:
    """All the time up to that day, without it."""
    return _up_to(max(day, date.min + _DAY) - _DAY)


def resolve_period(
    period: str | None = None,
    since: date | None = None,
    until: date | None = None,
    *,
    today: date | None = None,
) -> Period:
    """The dates meant by `since` and `until` or, without them, by `period`. Raises SettingsError.

    >>> resolve_period("month", today=date(2026, 12, 25)).label
    'November 2026'
    """
    if since or until:
        return _between(since, until)
    text = "all" if period is None else period.strip().lower()
    if text == "all":
        return ALL_TIME
    if text in _UNITS:
        current = _around(text, today or date.today())
        assert current.since is not None
        return _around(text, current.since - _DAY)
    try:
        if re.fullmatch(r"[1-9]\d{3}", text):
            return _around("year", date(int(text), 1, 1))
        if re.fullmatch(r"[1-9]\d{3}-\d\d", text):
            return _around("month", date.fromisoformat(f"{text}-01"))
        if re.fullmatch(r"[1-9]\d{3}-w\d\d", text):
            return _around("week", date.fromisoformat(text.upper()))
        if re.fullmatch(r"[1-9]\d{3}-\d\d-\d\d", text):
            return _around("day", date.fromisoformat(text))
    except (ValueError, OverflowError):
        raise SettingsError(f'the period "{period}" is not in the calendar') from None
    raise SettingsError(f'"{period}" is not a period. Give {_FORMS}.')


def _between(since: date | None, until: date | None) -> Period:
    if any(day and day < _EARLIEST for day in (since, until)):
        raise SettingsError("a date needs a year of four digits")
    if since and until:
        if since > until:
            raise SettingsError(f"the period starts on {since}, after its end on {until}")
        label = f"{long_date(since)} to {long_date(until)}"
        return Period(f"{since}-to-{until}", label, since, until)
    if since:
        return Period(f"since-{since}", f"the time since {long_date(since)}", since=since)
    assert until is not None
    return _up_to(until)


def _up_to(until: date) -> Period:
    return Period(f"until-{until}", f"the time up to {long_date(until)}", until=until)


def _around(unit: str, day: date) -> Period:
    """The calendar day, week from Monday, month or year that holds `day`."""
    if unit == "day":
        return Period(str(day), long_date(day), day, day)
    if unit == "week":
        year, week, weekday = day.isocalendar()
        monday = day - (weekday - 1) * _DAY
        label = f"the week of {long_date(monday)}"
        return Period(f"{year}-W{week:02}", label, monday, monday + 6 * _DAY)
    if unit == "month":
        last = day.replace(day=calendar.monthrange(day.year, day.month)[1])
        return Period(f"{day:%Y-%m}", f"{day:%B %Y}", day.replace(day=1), last)
    return Period(str(day.year), str(day.year), date(day.year, 1, 1), date(day.year, 12, 31))
