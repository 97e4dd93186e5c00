"""`pipeline player`, the luck ledger and the runs, against plain counts of the same matches."""

import math
from datetime import datetime
from itertools import groupby
from statistics import NormalDist, mean, stdev

import pytest

from pipeline.settings import Settings
from pipeline.stats.ledger import build_ledger
from pipeline.stats.streaks import count_long_runs
from pipeline.store.connection import reading
from pipeline.words.formats import one_in
from tests.support import generator as g
from tests.support import oracle
from tests.support.dice_archive import (
    enters,
    entry_chance,
    give_luck,
    ordinary_rolls,
    pips_of,
    sql,
    store,
)


@pytest.fixture(scope="module")
def matches():
    return g.generate(60, 1, lengths=(0, 1, 3, 5))


@pytest.fixture(scope="module")
def db(tmp_path_factory, matches):
    db = store(tmp_path_factory.mktemp("player"), matches)
    give_luck(db)
    # Seat 0 errs by 0.01 a roll and seat 1 by 0.03: PR 5 and 15.
    sql(db, "update turns set move_error = 0.01 + 0.02 * seat where kind = 'roll'")
    sql(db, "update stored_games set plies = 0")
    return db


def of(player, matches):
    return [match for match in matches if player in match.header.players]


def luck(match, player):
    return sum((pips_of(turn) - 49 / 6) / 20 for *_, turn in ordinary_rolls([match], player))


def longest_runs(matches, player):
    """The most doubles, and the most dances, in a row within one game."""
    doubles, dances = [0], [0]
    for _, rolls in groupby(ordinary_rolls(matches, player), key=lambda roll: id(roll[1])):
        turns = [turn for *_, turn in rolls]
        for found, flags in (
            (doubles, [turn.high == turn.low for turn in turns]),
            (dances, [not enters(turn) for turn in turns if entry_chance(turn)]),
        ):
            found += [len(list(run)) for flag, run in groupby(flags) if flag]
    return max(doubles), max(dances)


@pytest.mark.parametrize("last", [None, 4])
def test_a_players_figures(cli, db, matches, last):
    review = cli("player", "bob", "--db", db, "--json", *(["--last", last] if last else [])).json
    own = of("bob", matches)[-(last or 0) :]
    rolls = [turn for *_, turn in ordinary_rolls(own, "bob")]
    attempts = [turn for turn in rolls if entry_chance(turn)]
    starters = [match.header.players[game.turns[0].seat] for match in own for game in match.games]
    for name, chances, observed, expected in (
        ("doubles", len(rolls), sum(turn.high == turn.low for turn in rolls), len(rolls) / 6),
        ("entries", len(attempts), sum(map(enters, attempts)), sum(map(entry_chance, attempts))),
        ("pips", len(rolls), sum(map(pips_of, rolls)), len(rolls) * 49 / 6),
        ("luck", len(rolls), sum(luck(match, "bob") for match in own), 0),
        ("openings_won", len(starters), starters.count("bob"), len(starters) / 2),
    ):
        figure = review["own"][name]
        found = figure["chances"], figure["observed"], figure["expected"]
        assert found == pytest.approx((chances, observed, expected)), name
        assert figure["usual_low"] < expected < figure["usual_high"]
    assert review["opponents"]["doubles"]["chances"] == len(ordinary_rolls(own)) - len(rolls)
    runs = review["longest_doubles"]["longest"], review["longest_dances"]["longest"]
    assert runs == longest_runs(own, "bob")

    errors = [
        5 if turn.seat == match.games[0].turns[0].seat else 15
        for match in own
        for game in match.games
        for turn in game.turns
        if turn.kind == "roll" and match.header.players[turn.seat] == "bob"
    ]
    assert review["pr"] == pytest.approx(mean(errors))
    dates = [match.header.started_at.isoformat() for match in own]
    assert [match["started_at"] for match in review["recent"]] == dates[:-11:-1]
    assert review["ledger"]["matches"] == sum(match.header.length > 0 for match in own)
    assert review["test"]["rolls"] == len(ordinary_rolls(matches, "bob"))  # Never narrowed.


def test_the_text_leads_with_net_luck_and_lists_ids(cli, db):
    text = cli("player", "bob", "--db", db).out
    assert text.index("player in") < text.index("no call")
    query = "select match_id from matches join match_players using (match_id) where player = 'bob'"
    assert sql(db, f"{query} order by started_at desc")[0][0] in text


def test_an_unknown_name_suggests_close_ones(cli, db):
    for name in ("BOB", "bobb"):
        outcome = cli("player", name, "--db", db)
        assert (outcome.code, outcome.out) == (1, "")
        assert 'Did you mean "bob"?' in outcome.err
    assert "Did you mean" not in cli("player", "x'; drop table turns; --", "--db", db).err
    assert cli("player", "bob", "--last", 0, "--db", db).code == 2


def test_spellings_and_shared_names(cli, db, matches, tmp_path):
    (tmp_path / "pipeline.toml").write_text(
        '[players]\naliases = {"Zoë" = ["ann"]}\nshared = ["cyd"]'
    )
    merged = cli("player", "ann", "--db", db, "--json").json
    assert (merged["name"], merged["matches"]) == ("Zoë", len(of("ann", matches)))
    shared = cli("player", "cyd", "--db", db, "--json").json
    assert (shared["is_shared"], shared["test"], shared["ledger"]) == (True, None, None)


def test_without_analysis_luck_is_unknown(cli, tmp_path):
    store(tmp_path, g.generate(1, players=("ann", "bob")))
    review = cli("player", "ann", "--json").json
    assert (review["own"]["luck"], review["pr"], review["ledger"]) == (None, None, None)
    assert "not known" in cli("player", "ann").out


def test_the_ledger(db, matches):
    with reading(Settings(db=db)) as connection:
        ledger = build_ledger(connection)
        assert build_ledger(connection, since=datetime(2030, 1, 1)).players == []
    played = [match for match in matches if match.header.length]
    both = [[luck(match, player) for player in match.header.players] for match in played]
    points = sum(match.header.length for match in played)
    sigma = math.sqrt(sum(a * a + b * b for a, b in both) / (2 * points))
    net_sigma = math.sqrt(sum((a - b) ** 2 for a, b in both) / points)
    assert (ledger.sigma, ledger.net_sigma) == pytest.approx((sigma, net_sigma))

    own = of("dee", played)
    line = next(line for line in ledger.players if line.player == "dee")
    net = sum(2 * luck(match, "dee") - luck(match, None) for match in own)
    typical = net_sigma * math.sqrt(sum(match.header.length for match in own))
    assert (line.net_luck, line.typical_error) == pytest.approx((net, typical))
    assert line.chance == pytest.approx(NormalDist(0, typical).cdf(-abs(net)))
    assert line.rarity.endswith("badly" if net < 0 else "well")
    assert line.half_width == pytest.approx(sum(sigma * m.header.length**0.5 for m in own))

    winners = [luck(match, match.header.players[match.winner]) for match in played]
    error = ledger.winner_error.mean, ledger.winner_error.standard_error
    assert error == pytest.approx((mean(winners), stdev(winners) / math.sqrt(len(winners))))
    blocks = [slice(start, start + 4) for start in range(0, len(played) - 3, 4)]
    totals = [sum(winners[block]) for block in blocks]
    widths = [sum(sigma * m.header.length**0.5 for m in played[block]) for block in blocks]
    row = next(row for row in ledger.winner_widths if row.k == 4)
    covered = [abs(total) <= width for total, width in zip(totals, widths, strict=True)]
    expected = mean(widths), math.sqrt(mean(total**2 for total in totals)), mean(covered)
    assert (row.half_width, row.rms_total, row.covers_zero) == pytest.approx(expected)


def test_the_band_calls_only_a_total_that_it_does_not_cover(tmp_path):
    db = store(tmp_path, g.generate(12, 2, lengths=(1,)))
    ann = "(match_key, seat) in (select (match_key, seat) from seats where name = 'ann')"
    give_luck(db, f"if({ann}, -0.1, 0.001)")
    with reading(Settings(db=db)) as connection:
        calls = {line.player: line.call for line in build_ledger(connection).players}
    assert calls.pop("ann") == "ran unlucky"
    assert set(calls.values()) == {"no call"}


def test_rarity_in_words():
    assert one_in(0.125, "player") == "about 1 player in 8"
    assert one_in(1 / 1234, "match") == "about 1 match in 1,200"
    assert one_in(0, "player") == "fewer than 1 player in a million"


@pytest.mark.parametrize("loaded", [False, True])
def test_long_runs_are_counted_and_chance_predicts_them_only_for_fair_dice(tmp_path, loaded):
    players = [f"p{number}" for number in range(150)]
    matches = g.generate(80 if loaded else 200, 3, g.extra_doubles(0.2 * loaded), players=players)
    with reading(Settings(db=store(tmp_path, matches))) as connection:
        counts = count_long_runs(connection)
    longest = [longest_runs(of(player, matches), player) for player in players]
    for count in counts:
        assert count.observed == sum(
            runs[count.kind == "dances"] >= count.length for runs in longest
        )
    gaps = [
        abs(count.observed - count.expected) / math.sqrt(count.expected + 1) for count in counts
    ]
    assert (max(gaps) > 2.5) == loaded


def test_a_recent_match_gives_the_depth_of_its_pr(cli, query, gnubg):
    cli("ingest", oracle.samples(1)[0])
    name = query("select min(player) as name from match_players")[0]["name"]
    assert cli("analyse", "--plies", 1).code == 0
    assert [match["plies"] for match in cli("player", name, "--json").json["recent"]] == [1]
    assert cli("player", name).out.splitlines()[-1].split()[-2] == "1"
