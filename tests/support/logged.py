"""A report with a dice log, and players' files with what a check has to say of each."""

import random
from copy import deepcopy
from datetime import date, datetime
from functools import cache

from parsers.rules.model import Game, Header, Setup
from parsers.sgf.writer import write_sgf
from pipeline.dice_log.append import append_to_log
from pipeline.report import write_report
from tests.support.generator import play_match
from tests.support.mat_writer import write_mat
from tests.support.reports import archive
from tests.support.transcripts import changed, played

AUDIT_START = date(2025, 2, 1)


def rolls(game):
    return [turn for turn in game.turns if turn.kind == "roll"]


def entry(match):
    """By the format's description, without the code that writes the log."""
    day = match.header.started_at
    games = (" ".join(f"{turn.high}{turn.low}" for turn in rolls(game)) for game in match.games)
    return f"{day.date() if day else '-'} {' / '.join(games)}"


def _match(seed, month, length=1):
    return played(seed, length, (f"a{seed}", f"b{seed}"), month and datetime(2025, month, 10))


def _resigned(seed, *, shows_last_roll):
    header = Header(players=(f"a{seed}", f"b{seed}"), length=1, started_at=datetime(2025, 3, 5))
    match = play_match(header, random.Random(seed), resigns=1, shows_last_roll=True)
    assert match.games[0].turns[-1].play == "unplayed"
    if not shows_last_roll:
        match.games[0].turns.pop()
    return match


def _cut(match, turns):
    *whole, last = match.games
    return changed(match, [*whole, Game(last.score, last.turns[:turns])])


def _edited(match, edit, game=0):
    copy = deepcopy(match)
    edit(copy.games[game].turns)
    return copy


def _other_dice(*places):
    def edit(turns):
        for turn in ([each for each in turns if each.kind == "roll"][at] for at in places):
            turn.high, turn.low = (6, 5) if (turn.high, turn.low) != (6, 5) else (2, 1)

    return edit


def _set_up(turns):
    turns[0].setup = Setup(turns[2].board)
    del turns[1:]


LONG, ONE, UNDATED, EARLY = _match(1, 3, 7), _match(2, 4), _match(3, None), _match(4, 1)
IN_PLAY, GONE, TWIN, SHORT = _match(5, 4), _match(6, 3), _match(7, 3), _cut(_match(8, 4), 2)
STORED = [
    *(LONG, ONE, UNDATED, EARLY, _cut(IN_PLAY, 20), SHORT, TWIN),
    changed(TWIN, players=("c", "d")),
    changed(LONG, LONG.games[:1], length=0),  # A game that stands twice.
    _edited(_match(9, 4), _set_up),  # One without an opening.
    _resigned(10, shows_last_roll=True),
    _resigned(14, shows_last_roll=False),
]
SAME = {"status": "same", "in_audit": True}
CASES = {
    "as it is": (LONG, SAME),
    "another time zone": (changed(ONE, started_at=datetime(2025, 4, 9)), SAME),
    "undated": (changed(ONE, started_at=None), SAME),
    "undated in the log": (changed(UNDATED, started_at=datetime(2025, 3, 1)), SAME),
    "dated on saving": (changed(ONE, started_at=datetime(2025, 9, 1)), SAME),
    "cut short": (_cut(LONG, 3), SAME),
    "one piece": (changed(LONG, LONG.games[1:2]), SAME),
    "two rolls": (SHORT, SAME),
    "without the unplayed roll": (_resigned(10, shows_last_roll=False), SAME),
    "with the unplayed roll": (_resigned(14, shows_last_roll=True), SAME),
    "before the audit": (EARLY, {"status": "same", "in_audit": False}),
    "first roll": (_edited(ONE, _other_dice(0)), {"status": "differs", "game": 1, "roll": 1}),
    "many rolls": (_edited(ONE, _other_dice(2, 7, -2)), {"status": "differs", "roll": 3}),
    "last roll": (
        _edited(LONG, _other_dice(-1), 1),
        {"status": "differs", "game": 2, "roll": len(rolls(LONG.games[1]))},
    ),
    "rolls added": (
        _edited(ONE, lambda turns: turns.__delitem__(slice(30, None))),
        {"status": "differs", "roll": 31},
    ),
    "played on": (IN_PLAY, {"status": "incomplete", "game": 1, "roll": 21}),
    "never stored": (_match(12, 3), {"status": "missing"}),
    "removed": (GONE, {"status": "withdrawn"}),
    "since": (_match(13, 5), {"status": "newer"}),
    "backdated": (changed(EARLY, started_at=datetime(2025, 3, 1)), {"status": "moved"}),
    "twin 1": (TWIN, SAME),
    "twin 2": (changed(TWIN, players=("c", "d")), SAME),
    "twin 3": (changed(TWIN, players=("e", "f")), {"status": "missing"}),
}


@cache
def logged_report(base):
    """The settings of a report, with each of the cases in both formats in `mine` beside it."""
    settings = archive(base / "logged", STORED)
    settings = settings.override("audit", start=AUDIT_START).override("report", pages=False)
    settings.report.out.mkdir()
    append_to_log(settings.report.out / "log", [entry(GONE)], date(2025, 3, 11))
    write_report(settings)
    (mine := settings.db.with_name("mine")).mkdir()
    for name, (match, _) in CASES.items():
        (mine / f"{name}.sgf").write_text(write_sgf(match))
        (mine / f"{name}.mat").write_text(write_mat(match))
    return settings
