"""For calibration.py: fair dice in logs that could accuse them, and what the guards make of those.

The games are races with hits and dances, tuned to take the pips that real games do. The bets, the
spans, the rule on short games and the view of usable ratings are the product's own.
"""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import duckdb
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from toy_dice import IS_DOUBLE, LUCK, PARTS, ROLL_BETS, with_doubles

from pipeline.stats.audit import evalues
from pipeline.stats.audit.evalues import ROLL_CHANCES, ROLL_PIPS, Floats
from pipeline.stats.audit.measures import plain_measure
from pipeline.stats.audit.short_games import held_alarms
from pipeline.stats.audit.spans import find_faults
from pipeline.stats.audit.tally import SumRows
from pipeline.stats.audit.verdict import SITE_THRESHOLD
from pipeline.store.queries import script

Ints = NDArray[np.int64]

_FIRST_DAY = date(2025, 1, 1).toordinal()
_LINE = math.log(SITE_THRESHOLD)
_ROLLS_A_DAY = 4
"""In a turn-based match of the middle pace."""


class Players(NamedTuple):
    title: str
    boldness: tuple[float, float]
    """The range, over the games, of the chance that a move hits."""
    pace_spread: float
    """The standard deviation of the log of a match's pace. At 0 the selection is sharpest."""


PLAYERS = (
    Players("Games as long as people's, all at one pace", (0.17, 0.35), 0),
    Players("Games as long as bots', at many paces", (0.22, 0.39), 0.7),
)


def play(rng: Generator, games: int, chances: Floats, players: Players) -> Floats:
    """A row for each game: its rolls, doubles, pips and squared pips."""
    totals = np.zeros((games, 4))
    on, to_go = np.arange(games), np.full((games, 2), 174.0)  # With what bearing off wastes.
    boldness, is_hit = rng.uniform(*players.boldness, games), np.zeros(games, bool)
    while len(on):
        roll = rng.choice(len(chances), len(on), p=chances)
        pips = ROLL_PIPS[roll]
        totals[on] += np.stack([np.ones(len(on)), IS_DOUBLE[roll], pips, pips**2], axis=1)
        moves = ~is_hit | (rng.random(len(on)) < 0.7)
        is_hit = moves & (to_go.min(axis=1) > 70) & (rng.random(len(on)) < boldness[on])
        to_go += np.stack([-pips * moves, is_hit * rng.integers(4, 25, len(on))], axis=1)
        goes_on = to_go[:, 0] > 0
        on, to_go, is_hit = on[goes_on], to_go[goes_on, ::-1], is_hit[goes_on]
    return totals


class Site(NamedTuple):
    title: str
    matches: int
    opening_days: int
    """The matches begin evenly over these."""
    games: Sequence[int]
    """In a match: one of these."""
    nights: range
    loaded: range = range(0)
    """The days whose matches have 20% doubles. Such a site is live: a match ends on its day."""


SITES = (
    Site("New, 1,400 one-pointers begun together", 1400, 1, (1,), range(5, 40)),
    Site("New, 200 one-pointers a day", 8000, 40, (1,), range(5, 40)),
    Site("New, 200 matches of 1 to 5 games a day", 12_000, 60, (1, 2, 3, 5), range(5, 60)),
    Site("A year old, 50 one-pointers a day", 20_000, 400, (1,), range(365, 400)),
    Site(
        "A year old, 50 matches of 1 to 5 games a day", 20_000, 400, (1, 2, 3, 5), range(365, 400)
    ),
    Site(
        "Live, 20% doubles for its only fortnight", 140, 14, (1, 2, 3, 5), range(14, 15), range(14)
    ),
    Site(
        "Live, the same after 100 fair days",
        1140,
        114,
        (1, 2, 3, 5),
        range(114, 115),
        range(100, 114),
    ),
)


def _turn_based(rng: Generator, site: Site, players: Players) -> Counter[str]:
    """Whether the tests of doubles or pips ever alarmed, and whether they ever convicted."""
    begun = np.arange(site.matches) * site.opening_days // site.matches
    match = np.repeat(np.arange(site.matches), rng.choice(site.games, site.matches))
    day, games = begun[match], play(rng, len(match), ROLL_CHANCES, players)
    is_loaded = np.isin(day, site.loaded)
    games[is_loaded] = play(rng, is_loaded.sum(), with_doubles(0.2), players)
    pace = rng.lognormal(math.log(_ROLLS_A_DAY), players.pace_spread, site.matches)
    ends = day + (0 if site.loaded else (np.bincount(match, games[:, 0]) / pace)[match])
    is_played_out = rng.random(len(match)) < (1 if max(site.games) == 1 else 0.4)
    seen: Counter[str] = Counter()
    for night in site.nights:
        if (logged := ends < night).any():
            seen |= _look(day[logged], games[logged], is_played_out[logged])
    return seen


def _look(day: Ints, games: Floats, is_played_out: NDArray[np.bool_]) -> Counter[str]:
    days = np.array([0, *(_FIRST_DAY + np.arange(day.max() + 1))])
    columns = dict(zip(("rolls", "doubles", "pips", "pips_squared"), games.T, strict=True))
    rows = SumRows(columns | {"is_hidden": np.zeros(len(day), bool)}, day + 1, len(days))
    played, row, counts = np.unique(day[is_played_out], return_inverse=True, return_counts=True)
    pips = np.bincount(row, games[is_played_out, 2])
    lengths = {"day": _FIRST_DAY + played, "games": counts, "pips": pips}
    alarms = {}
    for name, tally in (("doubles", rows.doubles()), ("pips", rows.pips())):
        if evalues.with_restarts(tally.padded, (days - _FIRST_DAY).clip(0) // 30)[-1] >= _LINE:
            alarms[name] = find_faults(plain_measure("", ""), tally, days)
    convicts = len(held_alarms(alarms, lengths)) < len(alarms)
    return Counter(alarm=int(bool(alarms)), problem=int(convicts))


def _rated(rng: Generator, between_exports: int) -> Counter[str]:
    """3,000 matches of 400 equal players in 360 days. Each file has the ratings of its export.

    Whether the luck of the lower rated ever alarmed, by the value of `audit.ratings`.
    """
    matches, accounts, rolls = 3000, 400, 80
    day = np.arange(matches) * 360 // matches
    players = rng.integers(accounts, size=matches)[:, None].repeat(2, axis=1)
    players[:, 1] = (players[:, 0] + rng.integers(1, accounts, matches)) % accounts
    counts = rng.multinomial(rolls, np.tile(ROLL_CHANCES, len(LUCK)) / len(LUCK), (matches, 2))
    luck = counts @ LUCK.ravel()
    written = ROLL_BETS.reshape(len(LUCK), -1, ROLL_BETS.shape[-1])[:, :-1, PARTS[2]]
    bets = counts @ written.reshape(LUCK.size, -1)
    first_wins = luck[:, 0] - luck[:, 1] + rng.normal(size=matches) > 0

    elo, ratings, export = np.full(accounts, 1500.0), np.zeros((matches, 2)), day // between_exports
    for at, (first, second) in enumerate(players):
        gain = 16 * (first_wins[at] - 1 / (1 + 10 ** ((elo[second] - elo[first]) / 400)))
        elo[[first, second]] += gain, -gain
        if at + 1 == matches or export[at + 1] != export[at]:
            ratings[export == export[at]] = elo[players[export == export[at]]].round()

    seen: Counter[str] = Counter()
    for setting in ("before", "earlier"):
        known = _usable(day, players, ratings, setting)
        gains = (bets * (known < known[:, ::-1])[..., None]).sum(axis=1)
        seen[setting] = int(evalues.with_restarts(gains, day // 30).max() >= _LINE)
    return seen


def _usable(day: Ints, players: Ints, ratings: Floats, setting: str) -> Floats:
    """What the view `audit_ratings` gives for each seat, or NaN."""
    key, seat = np.indices(players.shape).reshape(2, -1)
    table = {"match_key": key, "seat": seat, "player": players.ravel(), "rating": ratings.ravel()}
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("seats", table)
        connection.register("days", {"match_key": np.arange(len(day)), "day": day})
        connection.execute(
            f"""set variable audit_ratings = '{setting}';
                create view seated_players as select *, false as is_shared from seats;
                create view stored_matches as
                select *, timestamp '2025-01-01' + to_days(day::int) as started_at from days;
                {script("views/internal/audit_ratings")}"""
        )
        found = connection.sql("from audit_ratings").fetchnumpy()
    known = np.full(players.shape, np.nan)
    known[np.asarray(found["match_key"]), np.asarray(found["seat"])] = found["rating"]
    return known


def honest_logs(rng: Generator, runs: int) -> None:
    for players in PLAYERS:
        pips = play(rng, 20_000, ROLL_CHANCES, players)[:, 2]
        print(f"Turn-based sites. {players.title} ({pips.mean():.0f} ± {pips.std():.0f} pips):")
        for site in SITES:
            seen = sum((_turn_based(rng, site, players) for _ in range(runs)), Counter[str]())
            found = f"{seen['alarm']} ever alarmed and {seen['problem']} ever had a problem"
            print(f"{site.title}: of {runs}, {found}", flush=True)
    for days in (360, 30, 7, 1):
        seen = sum((_rated(rng, days) for _ in range(runs)), Counter[str]())
        found = f"{seen['earlier']} ever alarmed, and {seen['before']} with the files' own ratings"
        print(f"Ratings as of an export every {days} days: of {runs}, {found}", flush=True)
