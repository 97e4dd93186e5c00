"""`pipeline player`, the luck ledger and the runs, against plain counts of the same matches."""

import math
import re
import shutil
from itertools import groupby, pairwise, product
from statistics import mean

import pytest
from scipy.stats import binom

from parsers.rules.board import has_contact
from pipeline.answer import Comparison
from pipeline.formats import one_in
from pipeline.period import resolve_period
from pipeline.settings import Settings
from pipeline.stats.answers.causes import Causes
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.ledger import build_ledger
from pipeline.stats.answers.losing import run_chance
from pipeline.stats.answers.own_dice import own_dice
from pipeline.stats.answers.streaks import count_long_runs
from pipeline.stats.answers.words.ledger import WordedLedgerLine
from pipeline.stats.answers.words.sides import count_line, unusual
from pipeline.stats.audit.evidence import PlayerEvidence, PlayerTest
from pipeline.stats.audit.verdict import player_threshold
from pipeline.store.connection import reading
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


def test_the_text_gives_net_luck_without_the_band_and_lists_ids(cli, db):
    text = cli("player", "bob", "--db", db).out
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


def test_the_ledger_of_four_matches_worked_by_hand(tmp_path):
    """Lengths 1, 1, 4 and 4; ann's luck is 1, -1, 2 and 4, and bob's 0, 1, -2 and 0."""
    pair = ("ann", "bob")
    short = g.generate(2, 1, players=pair, lengths=(1,))
    db = store(tmp_path, short + g.generate(2, 2, players=pair, lengths=(4,)))
    keys = [key for (key,) in sql(db, "select match_key from stored_matches order by match_length")]
    seats = sql(db, "select match_key, name, seat from seats")
    totals = {"ann": dict(zip(keys, (1, -1, 2, 4), strict=True))}
    totals["bob"] = dict(zip(keys, (0, 1, -2, 0), strict=True))
    cases = " ".join(
        f"when match_key = {key} and seat = {seat} then {totals[name][key]}"
        for key, name, seat in seats
    )
    first_rolls = """select (match_key, seat, min((game, turn))) from turns
                     where kind = 'roll' and not is_opening group by match_key, seat"""
    give_luck(db, f"if((match_key, seat, (game, turn)) in ({first_rolls}), case {cases} end, 0)")
    with reading(Settings(db=db)) as connection:
        ledger = build_ledger(connection)
        assert build_ledger(connection, resolve_period("2030")).players == []

    # The squares add up to 27 over 20 points of play, and those of net luck to 37 over 10.
    assert (ledger.sigma, ledger.net_sigma) == pytest.approx((1.161895, 1.923538))
    ann, bob = ledger.players
    assert (ann.luck, ann.net_luck, bob.net_luck) == (6, 7, -7)
    assert (ann.typical_error, ann.half_width) == pytest.approx((6.082763, 6.971370))
    assert ann.chance == pytest.approx(0.1249, abs=1e-4)  # A normal table at 1.151.
    assert (WordedLedgerLine.of(ann).rarity, ann.call) == (
        "about 1 player in 8 runs this well",
        "no call",
    )
    assert WordedLedgerLine.of(bob).rarity.endswith("badly")
    # The two sides average 0.5, 0, 0 and 2.
    assert (ledger.error.mean, ledger.error.standard_error) == pytest.approx((0.625, 0.4732424))
    single = ledger.widths[0]  # Of the eight totals, only ann's 4 is outside its band of 2.32.
    assert (single.half_width, single.rms_total) == pytest.approx((1.742843, 1.837117))
    assert (single.k, single.covers_zero) == (1, 7 / 8)


def test_the_winners_part_of_the_ledger_follows_the_winners(tmp_path):
    db = store(tmp_path, g.generate(8, 2, lengths=(1,)))
    first_own_roll = "turn in (2, 3)"
    won = "(match_key, seat) in (select (match_key, winner) from stored_matches)"
    give_luck(db, f"if({first_own_roll}, if({won}, 0.5, -0.5), 0)")
    with reading(Settings(db=db)) as connection:
        ledger = build_ledger(connection)
    assert (ledger.winner_error.mean, ledger.error.mean) == (0.5, 0)
    assert [(row.k, row.rms_total) for row in ledger.winner_widths] == [(1, 0.5), (2, 1), (4, 2)]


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
@pytest.mark.slow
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
    assert cli("player", name).out.splitlines()[-3].split()[-2] == "1"


def test_races_cubes_jokers_and_money_games(cli, db, matches):
    review = cli("player", "bob", "--db", db, "--json").json
    rolls = [turn for *_, turn in ordinary_rolls(matches, "bob")]
    after_take = [
        turn
        for match in of("bob", matches)
        for game in match.games
        for before, turn in pairwise(game.turns)
        if before.kind == "take" and match.header.players[turn.seat] == "bob"
    ]
    races = [turn for turn in rolls if not has_contact(turn.board)]
    for name, turns in (("race_doubles", races), ("cube_doubles", after_take)):
        figure, doubles = review["own"][name], sum(turn.high == turn.low for turn in turns)
        assert (figure["chances"], figure["observed"]) == (len(turns), doubles)
        assert turns
    assert review["own"]["jokers"] == sum(pips_of(turn) >= 16 for turn in rolls)
    winners = [
        match.header.players[game.winner]
        for match in of("bob", matches)
        for game in match.games
        if not match.header.length
    ]
    assert review["money_games_won"] == winners.count("bob") > 0


def test_a_count_against_scipys_binomial():
    figure = Figure.of_count(17, 60, 10)
    assert (figure.usual_low, figure.usual_high) == binom.interval(0.95, 60, 1 / 6)
    assert figure.chance == pytest.approx(2 * binom.sf(16, 60, 1 / 6))


def test_one_point_matches_have_their_own_spread(tmp_path):
    """Net luck is ±1 in each of 30 one-point matches. The one longer match takes the bots' 1.26."""
    pair = ("ann", "bob")
    longer = g.generate(1, 2, players=pair, lengths=(4,))
    db = store(tmp_path, g.generate(30, 1, players=pair, lengths=(1,)) + longer)
    give_luck(db, "if(game = 1 and turn = 2, 1, 0)")
    with reading(Settings(db=db)) as connection:
        ledger = build_ledger(connection)
    ann = ledger.players[0]
    assert ann.typical_error == pytest.approx(math.sqrt(30 + 4 * 1.26**2))


def test_a_mix_of_engine_versions_shows(cli, db, tmp_path):
    assert "mix of versions" not in cli("player", "bob", "--db", db).out
    copy = shutil.copy(db, tmp_path)
    sql(copy, "update stored_games set engine = 'GNU Backgammon 1.0' || (7 + match_key % 2)")
    assert "(GNU Backgammon 1.07, GNU Backgammon 1.08)" in cli("player", "bob", "--db", copy).out


def test_the_causes_are_the_sum_of_the_matches_stories(cli, db):
    review = cli("player", "bob", "--db", db, "--json").json
    wins = review["wins"]
    stories = sql(
        db,
        """select dice, checker from match_stories
           join seats using (match_key, seat) join stored_matches using (match_key)
           where name = 'bob' and match_length > 0""",
    )
    dice, checker = zip(*stories, strict=True)
    assert (wins["dice"], wins["checker"]) == pytest.approx((sum(dice), sum(checker)))
    assert (wins["start"], wins["result"]) == (len(stories) / 2, review["won"])
    parts = ("start", "dice", "checker", "cube", "resignations", "rest")
    for causes in (wins, review["points"]):
        assert sum(causes[part] for part in parts) == pytest.approx(causes["result"])
    line = re.search(
        "In wins: (.*), making (.*)[.]", cli("player", "bob", "--db", db, "--reply").out
    )
    assert sum(map(float, re.findall(r"[-+]?[\d.]+", line[1]))) == pytest.approx(float(line[2]))


@pytest.mark.parametrize(("losses", "exact"), [(1, 1 / 2), (3, 1 / 8), (5, 1 / 32)])
def test_losing_even_matches_to_the_dice_is_about_as_rare_as_tossing_tails(losses, exact):
    parts = dict.fromkeys(("checker", "cube", "resignations", "rest", "result"), 0)
    typical = math.sqrt(losses) / 2
    causes = Causes(
        matches=losses, start=losses / 2, dice=-losses / 2, typical_dice=typical, **parts
    )
    assert causes.chance == pytest.approx(exact, rel=0.2)


def test_losing_runs_against_every_order_of_results(cli, db, matches):
    results = "".join(
        "WL"[match.header.players[match.winner] != "bob"]
        for match in of("bob", matches)
        if match.header.length
    )
    runs = cli("player", "bob", "--db", db, "--json", "--about", "losing").json["losing"]
    longest = max(len(list(run)) for result, run in groupby(results) if result == "L")
    assert (runs["longest"], runs["played"]) == (longest, len(results))
    assert runs["current"] == len(results) - len(results.rstrip("L"))
    for length in (1, 3, 10):
        orders = map("".join, product("WL", repeat=10))
        exact = sum(0.7 ** o.count("L") * 0.3 ** o.count("W") for o in orders if "L" * length in o)
        assert run_chance(length, 10, 0.7) == pytest.approx(exact)


def test_a_lead_counts_once_from_its_first_moment_and_a_pass_is_due(cli, tmp_path):
    """Seat 0 stands at 60%, 80%, 90% and 20% in turn, and stays there. Each side leads at 80%."""
    db = store(tmp_path, g.generate(1, players=("ann", "bob"), lengths=(1,)))
    sql(
        db,
        """update turns set win_chance = abs(seat - [0.6, 0.8, 0.9, 0.2][least(turn, 4)]);
           update stored_games set winner = 1, ending = 'borne off'""",
    )
    ((name,),) = sql(db, "select name from seats where seat = 0")

    def leads():
        found = cli("player", name, "--json").json["leads"]
        return [found[side][key] for side in found for key in ("chances", "observed", "expected")]

    assert leads() == pytest.approx([1, 0, 0.8, 1, 1, 0.8])
    sql(db, "update stored_games set ending = 'passed'")
    assert leads() == pytest.approx([1, 0, 0.6, 1, 1, 1])


def test_leads_are_due_as_often_as_the_sites_are_won(cli, db, tmp_path):
    """The engine gives seat 0 a 99% chance in every game, of which it wins about half."""
    db = shutil.copy(db, tmp_path / "copy.duckdb")
    sql(
        db,
        """update turns set win_chance = abs(seat - 0.99);
           update stored_games set ending = 'borne off'""",
    )
    ((share,),) = sql(db, "select avg(1 - winner) from stored_games")
    leads = cli("player", "bob", "--db", db, "--json").json["leads"]["own"]
    assert leads["expected"] == pytest.approx(leads["chances"] * share)


def test_jokers_are_set_against_the_sites_rate(cli, db, matches):
    jokers = cli("player", "bob", "--db", db, "--json").json["jokers"]
    everyone = [pips_of(turn) >= 16 for *_, turn in ordinary_rolls(matches)]
    both = [pips_of(turn) >= 16 for *_, turn in ordinary_rolls(of("bob", matches))]
    own, theirs = jokers["own"]["jokers"], jokers["opponents"]["jokers"]
    assert own["observed"] + theirs["observed"] == sum(both)
    assert own["expected"] + theirs["expected"] == pytest.approx(len(both) * mean(everyone))
    # These depend on the dice alone, so their spread is the binomial one.
    usual = binom.interval(0.95, own["chances"], 1 / 12)
    assert own["usual_high"] - own["usual_low"] == pytest.approx(usual[1] - usual[0], rel=0.2)


def test_picked_matches_have_the_others_beside_them_and_leave_the_test_whole(cli, db, matches):
    own = of("bob", matches)
    since, until = (own[at].header.started_at.date() for at in (3, -3))
    picked = [m for m in of("ann", own) if since <= m.header.started_at.date() <= until]
    options = ("player", "bob", "--db", db, "--since", since, "--until", until, "--vs", "ann")
    review = cli(*options, "--json").json
    rolls, every = (len(ordinary_rolls(each, "bob")) for each in (picked, own))
    assert (review["matches"], review["own"]["doubles"]["chances"]) == (len(picked), rolls)
    assert review["other_matches"]["own"]["doubles"]["chances"] == every - rolls
    assert review["test"]["rolls"] == every
    assert not re.search(r"\bann\b|ordinary|1 player in", cli(*options, "--reply").out)
    for empty in (("--vs", "bob"), ("--since", "2099-01-01")):
        assert "has no match" in cli("player", "bob", "--db", db, *empty).err
    assert "pipeline player" in cli("audit", "--db", db, "--about", "losing").err


@pytest.mark.parametrize(
    ("rolls", "hidden", "number", "said"),
    [
        (2399, 0, 1, "too early"),
        (2400, 7, 200, "normal"),
        (2400, 120, 200, "too early"),
        (2400, 0, 100_000, "too early"),
    ],
)
def test_dice_are_normal_only_where_too_many_doubles_would_have_shown(rolls, hidden, number, said):
    evidence = {"rolls": rolls, "hidden": hidden, "threshold": player_threshold(number)}
    test = PlayerTest(name="ann", number=number, opponents=PlayerEvidence(**evidence), **evidence)
    assert own_dice(test) == said


def test_the_two_sides_openings_are_one_figure():
    own, theirs = ({"openings_won": count_line("", Figure.of_count(n, 20, 10))} for n in (0, 20))
    assert [len(side) for side in unusual(Comparison(("", ""), (own, theirs)))] == [1, 0]
