"""The tests with sides, and the players' second test, against a plain count of the same matches."""

import math
from collections import defaultdict
from datetime import datetime

import pytest

from parsers.rules.board import has_contact, pips
from parsers.rules.dice import ROLLS
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.matches import load_matches
from tests.support import generator as g
from tests.support.dice_archive import (
    audit_of,
    enters,
    entry_chance,
    give_luck,
    pips_of,
    sql,
    store,
)

pytestmark = pytest.mark.slow

RATINGS = {"ann": 1500, "bob": 1600, "cyd": 1600, "dee": 1400}
THETAS = [sign * 1.6 / 2**j for sign in (1, -1) for j in range(10)]
LAMBDAS = [sign * 0.16 / 2**j for sign in (1, -1) for j in range(6)]
PIPS = [4 * a if a == b else a + b for a in range(1, 7) for b in range(1, 7)]
MOMENTS = {bet: sum(math.exp(bet * n / 10) for n in PIPS) / 36 for bet in THETAS}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    """Two months with a gap between them, and made-up errors, chances and lucky rolls."""
    options = {"players": ("ann", "bob", "cyd", "dee"), "ratings": RATINGS, "resigns": 0.3}
    matches = [
        *g.generate(22, 1, lengths=(1, 3), days=12, **options),
        *g.generate(10, 2, lengths=(3, 5), start=datetime(2025, 2, 8), days=8, **options),
        *g.generate(2, 3, players=("ann", "Deleted player"), lengths=(3,), days=5),
        *g.generate(2, 4, lengths=(3,), start=None),
    ]
    db = store(tmp_path_factory.mktemp("sides"), matches)
    sql(
        db,
        """update turns set move_error = hash(turn, pips) % 3 / 100,
                            win_chance = nullif(hash(pips, turn, 1) % 9, 0) / 8 where kind = 'roll';
           update turns set lucky_rolls = hash(pips, turn) % 2097152
           where (match_key, game, turn - 1) in (
               select (match_key, game, turn) from turns where kind = 'take');
           update stored_games set plies = 0, has_lucky_rolls = true""",
    )
    give_luck(db)
    return db


@pytest.fixture(scope="module")
def audit(db):
    return audit_of(db, audit={"ratings": "before", "group": ["ann"]})


def sign(value):
    return (value > 0) - (value < 0)


def flags(match, player, history):
    """Whether the player is new, is back after a month, and lost the last two."""
    day = match.header.started_at
    earlier = [m for m in history if m.header.started_at < day and player in m.header.players]
    lost = [m.header.players[m.winner] != player for m in earlier[-2:]]
    is_back = bool(earlier) and (day - earlier[-1].header.started_at).days >= 30
    return len(earlier) < 10, is_back, lost == [True, True]


def bets_of(match, history):
    """Each bet as (part, form, side or chance, outcome). A hidden outcome is None."""
    names, ratings = match.header.players, match.header.ratings
    is_known = match.header.started_at and "Deleted player" not in names
    marks = [flags(match, name, history) if is_known else (0, 0, 0) for name in names]
    errors, decisions, loser = [0, 0], [0, 0], None
    for game in match.games:
        chance_of_0 = 0.5
        for index, turn in enumerate(game.turns + [game.next_turn] * game.hides_a_roll):
            me, you = turn.seat, 1 - turn.seat
            if turn.is_opening:
                for seat in (0, 1):
                    sides = {
                        "opening-group": names[seat] == "ann",
                        "opening-trailing": game.score[seat] < game.score[1 - seat],
                        "opening-rated": all(ratings) and ratings[seat] < ratings[1 - seat],
                        "opening-new": marks[seat][0] > marks[1 - seat][0],
                        "opening-loser": seat == loser,
                        (names[seat], "openings"): True,
                    }
                    yield from ((part, "event", 0.5, seat == me) for part in sides if sides[part])
            elif turn.kind == "roll":
                rates = [errors[seat] / max(decisions[seat], 1) for seat in (me, you)]
                own, other = pips(turn.board)
                sides = [(f"flag-{n}", marks[me][n] - marks[you][n]) for n in range(3)]
                sides += [("worse", sign(round(rates[0] - rates[1], 9)))]
                sides += [((names[me], "net"), 1), ((names[you], "net"), -1)]
                sides += [((names[you], "opponents"), 1)]
                rolled = pips_of(turn) if turn.high else None
                for part, side in sides:
                    yield from (((part, form), form, side, rolled) for form in ("luck", "pips"))
                yield "behind-luck", "luck", sign(0.5 - chance_of_0) * (1 - 2 * me), rolled
                yield "behind-pips", "pips", sign(own - 4 - other), rolled
                double = rolled and turn.high == turn.low
                yield (names[you], "doubles"), "event", 1 / 6, double
                if chance := entry_chance(turn):
                    yield (names[you], "entry"), "event", chance, rolled and enters(turn)
                if not has_contact(turn.board) and own < 2 * other and other < 2 * own:
                    yield ("open", sign(own - other)), "event", 1 / 6, double
                if index and game.turns[index - 1].kind == "take":
                    lucky = [r for n, r in enumerate(ROLLS) if game.lucky_rolls[index] >> n & 1]
                    chance = sum(roll.ways for roll in lucky) / 36
                    for part in ("doubler", (names[me], "doubler")):
                        yield part, "event", chance, rolled and (turn.high, turn.low) in lucky
            errors[me] += turn.move_error or 0
            decisions[me] += turn.move_error is not None
            if turn.win_chance is not None:
                chance_of_0 = 1 - turn.win_chance if me else turn.win_chance
        loser = 1 - game.winner


@pytest.fixture(scope="module")
def bets(db):
    """By part: (is in February, form, side or chance, outcome)."""
    order = sql(db, "select match_key from stored_matches order by started_at, fingerprint")
    with reading(Settings(db=db)) as connection:
        stored = load_matches(connection, [key for (key,) in order])
    history = [stored[key] for (key,) in order if stored[key].header.started_at]
    found = defaultdict(list)
    for match in stored.values():
        for part, *bet in bets_of(match, history):
            found[part].append((match.header.started_at and match.header.started_at.month, *bet))
    return found


def factor(bet, form, given, outcome):
    if form == "event":
        return math.exp(bet * (bet < 0 if outcome is None else outcome)) / (
            1 + given * math.expm1(bet)
        )
    if not given:
        return 1
    rolled = outcome or (3 if bet * given > 0 else 24)
    if form == "luck":
        return 1 + bet * given * (rolled - 49 / 6) / 20
    return math.exp(bet * given * rolled / 10) / MOMENTS[bet * given]


def wealth(own):
    grid = LAMBDAS if own and own[0][1] == "luck" else THETAS
    return sum(math.exp(sum(math.log(factor(b, *each[1:])) for each in own)) for b in grid) / len(
        grid
    )


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("opening-won", [f"opening-{s}" for s in ("group", "trailing", "rated", "new", "loser")]),
        ("comeback", ["behind-luck", "behind-pips"]),
        ("retention", [(f"flag-{n}", form) for n in range(3) for form in ("luck", "pips")]),
        ("worse-so-far", [("worse", "luck"), ("worse", "pips")]),
        ("after-double", ["doubler", ("ann", "doubler")]),
        ("doubles-open-race", [("open", 1), ("open", -1)]),
    ],
)
def test_a_site_test_is_the_mean_of_its_parts(audit, bets, name, parts):
    assert all(any(bet[2] for bet in bets[part]) for part in parts)
    whole = sum(wealth(bets[part]) for part in parts) / len(parts)
    fresh = sum(wealth([bet for bet in bets[part] if bet[0] == 2]) for part in parts) / len(parts)
    assert audit.test(name).e_value == pytest.approx(whole / 2 + (fresh + 239) / 480, rel=1e-9)


def test_a_players_second_test_is_the_mean_of_eight(audit, bets):
    for player in audit.players:
        parts = [(player.name, part) for part in ("doubles", "entry", "openings", "doubler")]
        parts += [
            ((player.name, w), form) for w in ("opponents", "net") for form in ("luck", "pips")
        ]
        mean = sum(wealth(bets[part]) for part in parts) / 8
        assert player.opponents.e_value == pytest.approx(mean, rel=1e-9)
        assert player.opponents.threshold == pytest.approx(player.threshold * 4 / 0.9)


def test_players_in_small_batches_get_the_same_tests(db, audit, monkeypatch):
    monkeypatch.setattr("pipeline.stats.audit.sums._SEATS_AT_ONCE", 20)
    monkeypatch.setattr("pipeline.stats.audit.sums._MOST_READINGS", 2)
    again = audit_of(db, audit={"ratings": "before", "group": ["ann"]})
    assert [(p.name, p.peak_log_e, p.opponents.peak_log_e) for p in again.players] == [
        (p.name, pytest.approx(p.peak_log_e), pytest.approx(p.opponents.peak_log_e))
        for p in audit.players
    ]


def test_the_rolls_view_has_the_score_and_the_chances(db, audit):
    ((entries, entered, shots, hits, trailing),) = sql(
        db,
        """select sum(entry_chance), sum(entered::int), sum(shot_chance), sum(rolled_shot::int),
                  count(*) filter (score < opponent_score)
           from rolls where not is_opening""",
    )
    entry, shot = audit.test("entry"), audit.test("shots")
    assert (entries, entered) == pytest.approx((entry.expected, entry.observed))
    assert (shots, hits) == pytest.approx((shot.expected, shot.observed))
    assert trailing == audit.test("doubles-trailing").chances
