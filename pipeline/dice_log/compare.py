"""Look for a player's own matches in the log, by their dice.

`templates/check/compare.js` does the same in the browser, and tests hold the two together.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, NamedTuple

from parsers.rules.model import Match
from pipeline.dice_log.chain import Log
from pipeline.dice_log.entries import Dice, agreement, day_of, games_of, shared_start
from pipeline.dice_log.parts import part_name
from pipeline.dice_log.recount import LogSummary
from pipeline.result import Result

_CLUE_ROLLS = 5
_TELLING_ROLLS = 8
"""As many as tell a match from the others of its day."""
_TELLING_ROLLS_ON_ANY_DAY = 12
_TIME_ZONES = timedelta(days=1)

Status = Literal[
    "same", "differs", "incomplete", "missing", "withdrawn", "newer", "moved", "unreadable"
]
"""`incomplete`: the log lacks the end, or a game. `moved`: to a day that the audit leaves out."""


class OwnGame(NamedTuple):
    number: int
    dice: Dice
    is_last_unplayed: bool
    """Then another export of the game may lack that roll."""
    is_cut_short: bool
    has_gap: bool


@dataclass(frozen=True)
class OwnMatch:
    """A match from a player's file, without its games that have no rolls."""

    day: date | None
    games: list[OwnGame]
    players: frozenset[str]
    time: str | None

    @classmethod
    def of(cls, match: Match) -> "OwnMatch":
        games, gaps = [], {game for game, _ in match.gaps()}
        for number, game in enumerate(match.games, 1):
            if rolls := [turn for turn in game.turns if turn.kind == "roll"]:
                dice = bytes(16 * turn.high + turn.low for turn in rolls)
                is_unplayed = game.turns[-1] is rolls[-1] and not rolls[-1].steps
                is_cut_short = game.claim is None and game.winner is None
                games.append(OwnGame(number, dice, is_unplayed, is_cut_short, number in gaps))
        start = match.header.started_at
        # As much of a name as every program keeps.
        names = (re.sub("[^a-z0-9]", "", name.lower())[:12] for name in match.header.players)
        time = f"{start:%H%M}" if match.header.has_time else None
        return cls(start and start.date(), games, frozenset(filter(None, names)), time)

    def may_be_a_copy_of(self, other: "OwnMatch") -> bool:
        """For two with the same dice. Each match that is no copy needs an entry of its own."""
        is_same_pair = self.players <= other.players or other.players <= self.players
        starts = (self.day, other.day), (self.time, other.time)
        is_same_start = all(None in pair or pair[0] == pair[1] for pair in starts)
        return is_same_pair and (is_same_start or _rolls(self.games) >= _TELLING_ROLLS)


class Outcome(Result):
    """What the log holds of one match."""

    status: Status
    in_audit: bool = False
    """Whether it has the same dice, and the published verdict covers it."""
    is_other_day: bool = False
    """Whether the log's day is further from the file's than time zones can be."""
    rolls: int = 0
    """In the file."""
    logged_rolls: int = 0
    logged_day: date | None = None
    part: str | None = None
    game: int | None = None
    """With `roll`, which counts from 1 in the game, the first place that differs."""
    roll: int | None = None
    in_file: str | None = None
    in_log: str | None = None
    has_twin: bool = False
    """Whether the log has these dice, but only for another of the player's matches."""


class _Fit(NamedTuple):
    """How a match's games lie on an entry's. None stands for a game that the entry lacks."""

    is_whole: bool
    agreeing: int
    closeness: tuple[int, int]
    """How far apart the two are in rolls, and in days."""
    entry: str
    logged: list[Dice | None]


def compare(matches: Sequence[OwnMatch], log: Log, summary: LogSummary | None) -> list[Outcome]:
    """`summary` is that of the published results, which may be older than the log."""
    wanted = {clue for each in matches for clue in _clues([game.dice for game in each.games])}
    standing = _Entries(log.standing, wanted)
    gone = {entry: [part.name] for part in log.parts for entry in part.withdrawn}
    withdrawn = _Entries({key: gone[key] for key in gone.keys() - log.standing.keys()}, wanted)
    outcomes = []
    for match in matches:
        outcome = standing.look_up(match, match.games)
        if outcome.status == "missing" and not outcome.has_twin:
            if (before := withdrawn.look_up(match, match.games)).status in ("same", "incomplete"):
                outcome = before.model_copy(update={"status": "withdrawn"})
            elif match.day and (
                str(match.day) > log.last_day or match.day >= log.parts[-1].written - _TIME_ZONES
            ):
                outcome = Outcome(status="newer", rolls=outcome.rolls)
        elif outcome.status == "same" and summary:
            if summary.scope.covers(outcome.logged_day):
                is_counted = str(outcome.part) <= part_name(summary.parts)
                outcome = outcome.model_copy(update={"in_audit": is_counted})
            elif outcome.is_other_day and summary.scope.covers(match.day):
                outcome = outcome.model_copy(update={"status": "moved"})
        outcomes.append(outcome)
    return outcomes


class _Entries:
    """Those that share a clue with a player's matches, each with the part of each of its copies."""

    def __init__(self, parts: dict[str, list[str]], wanted: set[Dice]) -> None:
        self._parts = parts
        self._claims: dict[str, list[OwnMatch]] = {}
        self._by_clue: dict[Dice, list[str]] = {}
        for entry in parts if wanted else ():
            for clue in wanted.intersection(_clues(_games(entry))):
                self._by_clue.setdefault(clue, []).append(entry)

    def look_up(self, match: OwnMatch, games: list[OwnGame], used: Sequence[str] = ()) -> Outcome:
        """Of these games of the match, whose others are in the `used` entries."""
        clues = _clues([game.dice for game in games])
        entries = {entry for clue in clues for entry in self._by_clue.get(clue, ())} - set(used)
        fits = sorted(filter(None, (_fit(match.day, games, each) for each in entries)), key=_rank)
        fit = next((each for each in fits if self._claim(each.entry, match)), None)
        rolls = _rolls(games)
        if fit is None:
            return Outcome(status="missing", rolls=rolls, has_twin=any(f.is_whole for f in fits))
        logged = sum(map(len, _games(fit.entry)))
        outcome = Outcome(
            status="same",
            is_other_day=fit.closeness[1] > _TIME_ZONES.days,
            rolls=rolls,
            logged_rolls=logged,
            logged_day=day_of(fit.entry),
            part=self._parts[fit.entry][0],
        )
        pairs = list(zip(games, fit.logged, strict=True))
        for game, dice in pairs:
            if dice is not None and not _is_same(game, dice):
                return outcome.model_copy(update=_difference(game, dice, _games(fit.entry)[-1]))
        # The site may hold the pieces of a match apart.
        if rest := [game for game, dice in pairs if dice is None and not _is_same(game, b"")]:
            other = self.look_up(match, rest, [*used, fit.entry])
            if other.status == "missing":
                place = {"game": rest[0].number, "roll": 1}
                return outcome.model_copy(update={"status": "incomplete", **place})
            outcome = outcome if other.status == "same" else other
            totals = {"rolls": rolls, "logged_rolls": logged + other.logged_rolls}
            return outcome.model_copy(update=totals)
        return outcome

    def _claim(self, entry: str, match: OwnMatch) -> bool:
        claims = self._claims.setdefault(entry, [])
        if any(map(match.may_be_a_copy_of, claims)):
            return True
        if len(claims) == len(self._parts[entry]):
            return False
        claims.append(match)
        return True


def _rolls(games: Iterable[OwnGame]) -> int:
    return sum(len(game.dice) for game in games)


def _games(entry: str) -> list[Dice]:
    return [game for game in games_of(entry) if game]


def _clues(games: list[Dice]) -> set[Dice]:
    """Stretches of which two records of a match share one, though one is changed or cut short."""
    size, whole = _CLUE_ROLLS, b"".join(games)
    clues = {whole[:size], whole[-size:], whole[:-1][:size]}
    for game in games:
        runs = game[:size], game[size : 2 * size], game[2 * size : 3 * size], game[-size:]
        clues.update(run for run in runs if len(run) == size)
    return clues - {b""} or {b""}


def _is_same(game: OwnGame, logged: Dice) -> bool:
    """Either may lack a last roll that was not played, and the file may stop anywhere."""
    if logged.startswith(game.dice):
        return game.is_cut_short or len(logged) - len(game.dice) <= 1
    return game.is_last_unplayed and logged == game.dice[:-1]


def _fit(day: date | None, games: list[OwnGame], entry: str) -> _Fit | None:
    """None if the two have no more in common than chance may give."""
    theirs, rolls, logged_day = _games(entry), _rolls(games), day_of(entry)
    logged = _align(games, theirs)
    pairs = [(game, dice) for game, dice in zip(games, logged, strict=True) if dice is not None]
    agreeing = sum(agreement(game.dice, dice) for game, dice in pairs)
    is_whole = len(pairs) == len(games) and all(_is_same(*pair) for pair in pairs)
    apart = abs(day - logged_day) if day and logged_day else _TIME_ZONES * (day != logged_day)
    surplus = abs(sum(map(len, theirs)) - rolls)
    if apart > _TIME_ZONES:
        needed = _TELLING_ROLLS_ON_ANY_DAY
    elif is_whole and surplus <= 1:
        needed = 0
    else:
        needed = min(_TELLING_ROLLS, max(_CLUE_ROLLS, rolls - 1))
    fit = _Fit(is_whole, agreeing, (surplus, apart.days), entry, logged)
    return fit if agreeing >= needed else None


def _rank(fit: _Fit) -> tuple[object, ...]:
    return not fit.is_whole, -fit.agreeing, fit.closeness, fit.entry


def _align(games: list[OwnGame], theirs: list[Dice]) -> list[Dice | None]:
    """Pair the games, in order, so that most rolls agree. Either side may lack some."""
    if len(games) == len(theirs) and all(map(_is_same, games, theirs)):
        return list(theirs)
    # best[i][j] is for the games from i and from j on. A pair counts a little for itself.
    best = [[0] * (len(theirs) + 1) for _ in range(len(games) + 1)]
    for i in reversed(range(len(games))):
        for j in reversed(range(len(theirs))):
            worth = 1 + 2 * agreement(games[i].dice, theirs[j]) + _is_same(games[i], theirs[j])
            best[i][j] = max(best[i + 1][j + 1] + worth, best[i + 1][j], best[i][j + 1])
    logged: list[Dice | None] = [None] * len(games)
    i = j = 0
    while i < len(games) and j < len(theirs):
        if best[i][j] == best[i][j + 1]:
            j += 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            logged[i], i, j = theirs[j], i + 1, j + 1
    return logged


def _difference(game: OwnGame, logged: Dice, last_logged: Dice) -> dict[str, object]:
    at = shared_start(game.dice, logged)
    in_file, in_log = ("-".join(dice[at : at + 1].hex()) or None for dice in (game.dice, logged))
    status = "differs"
    if in_log is None and logged == last_logged:
        status = "incomplete"
    elif game.has_gap:
        status = "unreadable"
    place = {"game": game.number, "roll": at + 1}
    return {"status": status, "in_file": in_file, "in_log": in_log, **place}
