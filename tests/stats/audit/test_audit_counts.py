"""The views' sums against a plain count, roll by roll, of the same matches."""

import math
from collections import Counter
from datetime import date, datetime
from itertools import pairwise

import pytest

from parsers.rules.board import has_contact, pips
from pipeline.cli.common import plain
from tests.support import generator as g
from tests.support.dice_archive import (
    audit_of,
    enters,
    entry_chance,
    give_luck,
    ordinary_rolls,
    pips_of,
    sql,
    store,
)

pytestmark = pytest.mark.slow

RATINGS = {"ann": 1500, "bob": 1600, "cyd": 1600, "dee": 1400, "eli": 1700}
GROUP = ["ann", {"name": "bob", "from": "2025-02-01", "until": "2025-03-01"}]
THETAS = [sign * 1.6 / 2**j for sign in (1, -1) for j in range(10)]
LAMBDAS = [sign * 0.16 / 2**j for sign in (1, -1) for j in range(6)]


@pytest.fixture(scope="module")
def matches():
    return [
        *g.generate(30, 1, ratings=RATINGS, resigns=0.2),
        *g.generate(6, 2, resigns=0.5, shows_last_roll=True, lengths=(0, 3)),
        *g.generate(4, 3, start=None),
    ]


@pytest.fixture(scope="module")
def db(tmp_path_factory, matches):
    db = store(tmp_path_factory.mktemp("counts"), matches)
    give_luck(db)
    return db


@pytest.fixture(scope="module")
def audit(db):
    return audit_of(db, audit={"ratings": "before", "group": GROUP})


def contexts(match, game, turn):
    board, seat = turn.board, turn.seat
    own, other = pips(board)
    home = not any(board[7:26])
    yield "contact" if has_contact(board) else "bear-off" if home else "race"
    if not has_contact(board) and own != other:
        yield "race-ahead" if own < other else "race-behind"
    if game.score[0] != game.score[1]:
        yield "trailing" if game.score[seat] < game.score[1 - seat] else "leading"
    rating, other_rating = match.header.ratings[seat], match.header.ratings[1 - seat]
    if rating and other_rating and rating != other_rating:
        yield "higher-rated" if rating > other_rating else "lower-rated"
    if turn.owner >= 0:
        yield "own-cube" if turn.owner == seat else "opponent-cube"
    if board[25]:
        yield "on-bar"
    name, day = match.header.players[seat], match.header.started_at
    if name == "ann" or (
        name == "bob" and day and date(2025, 2, 1) <= day.date() <= date(2025, 3, 1)
    ):
        yield "group"


def events(match, game, turn, earlier):
    """Each chance of the turn as (test, probability, success). `earlier` has the opening first."""
    roll, double = (turn.high, turn.low), turn.high == turn.low
    yield "doubles", 1 / 6, double
    for context in contexts(match, game, turn):
        yield f"doubles-{context}", 1 / 6, double
    for face in range(1, 7):
        yield from ((f"face-{face}", 1 / 6, die == face) for die in roll)
    last = earlier[-1]
    if len(earlier) == 1:
        yield "opening-repeated", 2 / 36, roll == (last.high, last.low)
    else:
        yield "repeats", (1 if last.high == last.low else 2) / 36, roll == (last.high, last.low)
    if last.high == last.low:
        yield "double-after-opponent", 1 / 6, double
    if len(earlier) > 1 and earlier[-2].high == earlier[-2].low:
        yield "double-after-own", 1 / 6, double
    if chance := entry_chance(turn):
        yield "entry", chance, enters(turn)
    blots = [25 - point for point in range(1, 25) if turn.board[26 + point] == 1]
    shots = {
        die for die in range(1, 7) for blot in blots if blot + die < 25 and turn.board[blot + die]
    }
    if shots and not turn.board[25]:
        yield "shots", 1 - (1 - len(shots) / 6) ** 2, bool(shots & set(roll))


@pytest.fixture(scope="module")
def chances(matches):
    """By test: (month, player, is hidden, probability or None, outcome) for each chance."""
    found = {}
    for match in matches:
        month = match.header.started_at.month if match.header.started_at else 1
        for game in match.games:
            rolls = [turn for turn in game.turns if turn.kind == "roll"]
            for number, turn in enumerate(rolls + [game.next_turn] * game.hides_a_roll):
                if not number:
                    continue
                seen = list(events(match, game, turn, rolls[:number]))
                for suffix in ("", *(f"-{context}" for context in contexts(match, game, turn))):
                    seen.append((f"pips{suffix}", None, pips_of(turn)))
                    seen.append((f"luck{suffix}", None, (pips_of(turn) - 49 / 6) / 20))
                who = month, match.header.players[turn.seat], turn is game.next_turn
                for test, chance, outcome in seen:
                    found.setdefault(test, []).append((*who, chance, outcome))
    return found


def wealth(test, chances):
    """The mean of the bets, multiplied out chance by chance with the worst for each hidden roll."""
    counted = Counter(chance[2:] for chance in chances)

    def factor(bet, hidden, chance, outcome):
        if test.startswith("luck"):
            return 1 + bet * (((3 if bet > 0 else 24) - 49 / 6) / 20 if hidden else outcome)
        if test.startswith("pips"):
            each = [4 * a if a == b else a + b for a in range(1, 7) for b in range(1, 7)]
            outcome = (3 if bet > 0 else 24) if hidden else outcome
            return math.exp(bet * outcome / 10) * 36 / sum(math.exp(bet * n / 10) for n in each)
        return math.exp(bet * (bet < 0 if hidden else outcome)) / (1 + chance * math.expm1(bet))

    bets = LAMBDAS if test.startswith("luck") else THETAS
    logs = [sum(n * math.log(factor(bet, *key)) for key, n in counted.items()) for bet in bets]
    return sum(map(math.exp, logs)) / len(bets)


def test_every_test_counts_and_bets_as_defined(audit, chances):
    tests = [test for test in audit.tests[:51] if test.form != "table"]
    assert len(tests) == 48
    for test in tests:
        own = chances[test.name]
        written = [chance for chance in own if not chance[2]]
        assert test.chances == len(written) > 0, test.name
        assert test.observed == pytest.approx(sum(chance[4] for chance in written)), test.name
        if test.form == "events":
            assert test.expected == pytest.approx(sum(chance[3] for chance in written)), test.name
        for log_e, counted in ((test.log_e, own), (test.raw_log_e, written)):
            since = [wealth(test.name, [c for c in counted if c[0] >= m]) for m in (1, 2, 3)]
            total = since[0] / 2 + (since[1] + since[2] + 238) / 480
            assert math.exp(log_e) == pytest.approx(total, rel=1e-9), test.name


def test_a_player_has_the_mean_of_four_e_values(audit, chances):
    for player in audit.players:
        parts = [
            wealth(test, [chance for chance in chances[test] if chance[1] == player.name])
            for test in ("doubles", "pips", "entry", "luck")
        ]
        assert player.e_value == pytest.approx(sum(parts) / 4, rel=1e-9)


def test_the_three_tables(audit, matches):
    games = [
        [(turn.high, turn.low) for turn in game.turns if turn.kind == "roll"]
        for match in matches
        for game in match.games
    ]

    def e_value(draws, chance_of):
        """Each draw is predicted from the earlier ones in its row, as from a Pólya urn."""
        total = 0
        for strength in (1e2, 1e3, 1e4, 1e5):
            rows, cells, log_wealth = Counter(), Counter(), 0
            for row, roll in draws:
                guess = (strength * chance_of(roll) + cells[row, roll]) / (strength + rows[row])
                log_wealth += math.log(guess / chance_of(roll))
                rows[row] += 1
                cells[row, roll] += 1
            total += math.exp(log_wealth) / 4
        return pytest.approx(total, rel=1e-6)

    def ordinary(roll):
        return (1 if roll[0] == roll[1] else 2) / 36

    later = [(0, roll) for game in games for roll in game[1:]]
    pairs = [pair for game in games for pair in pairwise(game[1:])]
    assert audit.test("rolls").e_value == e_value(later, ordinary)
    assert audit.test("roll-after-roll").e_value == e_value(pairs, ordinary)
    assert audit.test("openings").e_value == e_value([(0, g[0]) for g in games], lambda _: 1 / 15)
    counts = Counter(f"{high}-{low}" for _, (high, low) in later)
    assert {cell.label: cell.observed for cell in audit.roll_counts} == counts


def test_entries_by_points_closed_and_doubles_by_month(audit, chances):
    attempts = [chance for chance in chances["entry"] if not chance[2]]
    for cell in audit.entries:
        own = [c[4] for c in attempts if c[3] == 1 - (int(cell.label) / 6) ** 2]
        assert (cell.chances, cell.observed) == (len(own), sum(own))
    march = [chance[4] for chance in chances["doubles"] if chance[0] == 3 and not chance[2]]
    assert [month.month for month in audit.months] == ["2025-01", "2025-02", "2025-03"]
    assert (audit.months[2].rolls, audit.months[2].doubles) == (len(march), sum(march))
    assert audit.months[2].so_far.high == audit.test("doubles").high


def close(value):
    """The same structure, with each float matching to 1e-9."""
    if isinstance(value, dict):
        return {key: close(item) for key, item in value.items()}
    if isinstance(value, list):
        return [close(item) for item in value]
    return pytest.approx(value, rel=1e-9, abs=1e-9) if isinstance(value, float) else value


def test_the_order_of_ingestion_changes_nothing(tmp_path, matches, audit):
    store(tmp_path, matches[:19:-1])
    other = store(tmp_path, matches[25::-1])
    give_luck(other)
    again = audit_of(other, audit={"ratings": "before", "group": GROUP})
    assert plain(again) == close(plain(audit))


def test_renaming_changes_no_players_number(db, audit):
    renamed = audit_of(db, players={"aliases": {"zed": ["ann"], "abe": ["fay"]}})
    names = {"ann": "zed", "fay": "abe"}
    assert [p.name for p in renamed.players] == [names.get(p.name, p.name) for p in audit.players]


def test_players_are_numbered_as_they_appear(tmp_path):
    matches = g.generate(6, 4)
    order = [
        match.header.players[match.games[0].turns[0].seat ^ n] for match in matches for n in (0, 1)
    ]
    players = audit_of(store(tmp_path, matches)).players
    assert [player.name for player in players] == list(dict.fromkeys(order))
    assert [player.threshold for player in players[:2]] == [1000 * 1001 / 4, 1001 * 1002 / 4]


def test_shared_names_count_for_the_site_only_and_spellings_merge(db, audit, matches):
    merged = audit_of(db, players={"aliases": {"ann": ["bob"]}, "shared": ["cyd"]})
    rolls = {player.name: player.rolls for player in merged.players}
    assert merged.rolls == audit.rolls
    assert set(rolls) == {"ann", "dee", "eli", "fay"}
    assert rolls["ann"] == len(ordinary_rolls(matches, "ann") + ordinary_rolls(matches, "bob"))


def test_until_keeps_undated_matches_and_the_snapshot_agrees(db, matches):
    end = matches[12].header.started_at
    earlier = audit_of(db, until=end)
    kept = [m for m in matches if (m.header.started_at or datetime.min) < end]
    assert earlier.test("doubles").chances == len(ordinary_rolls(kept))
    previous = audit_of(db, previous_until=end).previous
    assert (previous.matches, previous.rolls) == (len(kept), earlier.rolls)
    assert (previous.verdict, previous.margin) == (earlier.verdict, earlier.margin)


def test_ratings_that_hold_the_result_accuse_nobody(tmp_path):
    """Each file rates its winner higher, as ratings written after the match tend to."""
    matches = g.generate(250, 5, lengths=(1,), days=250)
    for match in matches:
        ratings = (1501.0, 1499.0) if match.winner == 0 else (1499.0, 1501.0)
        match.header = match.header.model_copy(update={"ratings": ratings})
    db = store(tmp_path, matches)
    winners = "(match_key, seat) in (select (match_key, winner) from stored_matches)"
    give_luck(db, f"if({winners}, 0.05, -0.05)")
    assert audit_of(db, audit={"ratings": "before"}).test("luck-higher-rated").alarm
    careful = audit_of(db).test("luck-higher-rated")
    assert careful.chances > 1000
    assert not careful.alarm
    assert audit_of(db, audit={"ratings": "ignore"}).test("luck-higher-rated").status == "not run"


def test_forgetting_a_member_of_the_group_changes_nothing(cli, tmp_path):
    db = store(tmp_path, g.generate(6, 6, players=("annabel", "bob")))
    before = audit_of(db, audit={"group": ["annabel", "nobody"]})
    assert any("no match by 1 account" in note for note in before.notes)
    assert cli("forget", "annabel").code == 0
    assert not sql(db, "from seats where name = 'annabel'")
    after = audit_of(db, audit={"group": ["annabel", "nobody"]})
    assert plain(after.tests) == close(plain(before.tests))
