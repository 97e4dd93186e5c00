from datetime import date

import pytest

from pipeline.period import resolve_period


@pytest.mark.parametrize(
    ("period", "today", "name", "since", "until"),
    [
        ("day", "2024-03-01", "2024-02-29", "2024-02-29", "2024-02-29"),
        ("week", "2027-01-04", "2026-W53", "2026-12-28", "2027-01-03"),
        ("week", "2027-01-03", "2026-W52", "2026-12-21", "2026-12-27"),
        ("month", "2026-01-31", "2025-12", "2025-12-01", "2025-12-31"),
        ("Year", "2026-12-31", "2025", "2025-01-01", "2025-12-31"),
        ("2024-02", "2026-06-15", "2024-02", "2024-02-01", "2024-02-29"),
        ("2026-w01", "2026-06-15", "2026-W01", "2025-12-29", "2026-01-04"),
        ("2026", "2026-06-15", "2026", "2026-01-01", "2026-12-31"),
    ],
)
def test_a_period_is_a_whole_calendar_unit(period, today, name, since, until):
    found = resolve_period(period, today=date.fromisoformat(today))
    assert (found.name, str(found.since), str(found.until)) == (name, since, until)


@pytest.mark.parametrize("command", ["report", "stats"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--period fortnight", "is not a period"),
        ("--period 2026-13", "not in the calendar"),
        ("--period 9999-W52", "not in the calendar"),
        ("--since 2026-02-01 --until 2026-01-01", "after its end"),
        ("--since yesterday", "--since"),
        ("--period month --since 2026-01-01", "not both"),
    ],
)
def test_a_bad_period_is_wrong_usage(cli, command, options, cause):
    outcome = cli(command, *options.split())
    assert outcome.code == 2
    assert cause in outcome.err
