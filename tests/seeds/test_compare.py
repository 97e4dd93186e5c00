import csv
import re
import subprocess
from dataclasses import replace

import pytest

from parsers.formats import read_contents
from parsers.rules.met import load_met
from parsers.seeds.schemes import read_seed
from parsers.sgf.writer import write_sgf
from pipeline.seeds.compare import compare
from pipeline.seeds.words import WordedVerification
from tests.support.paths import ROOT
from tests.support.seeded import COMMITMENT, SEED, altered, dice_of, played

ONE = dice_of("mersenne", "1")


def check(match, *seed):
    return WordedVerification.of(compare(match, read_seed(*(seed or ("mersenne", "1"))))[0])


def listing(dice):
    return "list", " ".join(f"{first}{second}" for first, second in dice)


def read(path):
    return read_contents(path.read_bytes(), path.name, load_met()).matches[0]


@pytest.mark.parametrize("first_die", [0, 1])
@pytest.mark.parametrize("ending", ["passed", "resigned", "hidden", "shown"])
def test_an_honest_match_agrees(first_die, ending):
    found = check(played(ONE, [(14, ending)] * 4, first_die))
    assert (found.agrees, found.first_difference, found.first_die_seat) == (True, None, first_die)
    assert found.rolls == found.rolls_agreeing == 4 * (14 + (ending == "shown"))


def test_a_tie_at_the_opening_is_drawn_again():
    found = check(played(ONE, [(2, "passed"), (2, "passed")]))  # 36 56, then 11 26 12.
    assert (found.agrees, found.opening_ties, found.skipped_rolls) == (True, 1, 0)


def test_a_game_without_rolls_may_have_had_an_opening():
    found = check(played(ONE, [(2, "passed"), (0, "hidden"), (12, "passed")]))
    assert (found.agrees, found.opening_ties, found.skipped_rolls) == (True, 1, 1)


@pytest.mark.parametrize(
    ("ending", "at", "lost"),
    [("passed", 14, 1), ("shown", 15, 1), ("resigned", 14, 2), ("resigned", 12, 1)],
)
def test_no_other_roll_may_be_skipped(ending, at, lost):
    dice = [roll for roll in ONE if roll[0] != roll[1]]
    found = check(played(dice[:at] + dice[at + lost :], [(14, ending)] * 2), *listing(dice))
    assert found.outcome == "differs"


def test_a_changed_roll_is_named():
    found = check(played(altered(ONE, 11)))
    assert (found.outcome, found.rolls, found.rolls_agreeing) == ("differs", 28, 11)
    difference = found.first_difference.model_dump(exclude={"wrong_opener", "after_gap"})
    assert difference == {"game": 1, "turn": 12, "written": "6-6", "due": "5-4"}


def reread(text):
    return read_contents(text.encode(), "m.sgf", load_met()).matches[0]


def damaged(dice, damage):
    """Four games of 14 rolls, whose log is damaged after the 14th or the 19th."""
    match = played(dice, [(14, "passed")] * 4)
    if damage == "game":
        del match.games[1]
    elif damage == "turn":
        del match.games[1].turns[5]
    text = write_sgf(match)
    if damage == "dice":
        at = list(re.finditer(r";[BW]\[(?=\d\d)", text))[19].end()
        text = text[:at] + "00" + text[at + 2 :]
    return reread(text)


@pytest.mark.parametrize("damage", ["game", "turn", "dice"])
def test_a_gap_in_the_log_neither_accuses_nor_clears(damage):
    found = check(damaged(ONE, damage))
    assert (found.outcome, found.agrees, found.first_difference.game) == ("gap in log", False, 2)
    assert "the log lacks rolls" in found.summary
    assert check(damaged(altered(ONE, 11), damage)).outcome == "differs"


def test_a_log_that_starts_late_or_stops_early_says_so():
    match = played(ONE, [(14, "passed")] * 2)
    late = check(reread(write_sgf(replace(match, games=match.games[1:]))))
    assert late.outcome == "no fit"
    assert "starts late" in late.notes[0]


def test_the_wrong_opener_is_a_difference():
    dice = [roll for roll in ONE if roll[0] != roll[1]]
    found = check(played([*dice[:14], dice[14][::-1], *dice[15:]]), *listing(dice))
    assert (found.outcome, found.first_difference.wrong_opener) == ("differs", True)
    assert "game 2 opens" in found.summary


@pytest.mark.parametrize("dice", [dice_of("mersenne", "2"), altered(ONE, 3)])
def test_an_early_difference_is_no_evidence(dice):
    found = check(played(dice))
    assert (found.outcome, found.agrees, found.first_die_seat) == ("no fit", False, None)


@pytest.mark.parametrize(
    ("seed", "rolls", "agrees"),
    [(("mersenne", "1"), 1, True), (("mersenne", "1"), 2, False), (("hmac", SEED), 1, False)],
)
def test_only_gnubg_repeats_an_opening_and_only_before_the_second_roll(seed, rolls, agrees):
    dice = dice_of(*seed)
    dice.insert(rolls, dice[0])
    found = check(played(dice, [(rolls, "resigned"), (14, "passed")]), *seed)
    assert (found.agrees, found.repeated_openings) == (agrees, int(agrees))


def test_gnubgs_mat_does_not_show_who_won_an_unplayed_opening():
    text = """ 15 point match

 Game 1
 gnubg : 0                      root : 0
  1) 63:       Wins 1 point

 Game 2
 gnubg : 1                      root : 0
  1)                             63: 24/18 18/15
  2) 65: 24/18 18/13             11: 15/14 14/13 6/5 6/5
"""
    found = check(read_contents(text.encode(), "m.mat", load_met()).matches[0])
    assert (found.agrees, found.rolls, found.repeated_openings) == (True, 4, 1)


def test_a_list_that_ends_or_is_sorted_accuses_nobody():
    match = played(ONE, [(14, "passed")] * 4)
    assert check(match, *listing(ONE[:20])).outcome == "list too short"
    found = check(match, *listing(sorted(roll, reverse=True) for roll in ONE))
    assert (found.agrees, found.first_die_seat) == (True, None)
    assert "who opened" not in found.summary


@pytest.mark.parametrize(
    ("seed", "rolls", "proof"),
    [
        (("hmac", SEED, COMMITMENT, ("alice", "bob")), 5, "nobody chose"),
        (("hmac", SEED, COMMITMENT), 5, "committed"),
        (("hmac", SEED, COMMITMENT, ("", "")), 5, "committed"),
        (("mersenne", "1", "", (), "5000"), 13, "short match"),
        (("hmac", SEED), 30, "short match"),
        (("mersenne", "1"), 12, "short match"),
        (("mersenne", "1"), 13, "short seed"),
        (("mersenne", str(2**511)), 30, "long seed"),
        (listing(ONE), 30, "listed"),
    ],
)
def test_what_agreement_proves(seed, rolls, proof):
    found = check(played(dice_of(*seed), [(rolls, "passed")]), *seed)
    assert found.agrees
    assert found.proof == proof


def test_a_broken_commitment_does_not_agree():
    found = check(played(dice_of("hmac", SEED)), "hmac", SEED, "00" * 32)
    assert (found.outcome, found.agrees, found.rolls_agreeing) == ("broken commitment", False, 28)


def test_gnubgs_own_matches(seeded_matches):
    with open(seeded_matches / "expected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        seed, _, texts = row["seed"].partition(" contributions ")
        found = check(
            read(seeded_matches / row["file"]),
            row["scheme"],
            seed,
            "",
            texts.split(",") if texts else (),
        )
        assert found.rolls == int(row["rolls"])
        assert found.rolls_agreeing == (59 if "altered" in row["file"] else found.rolls)
        if row["opening_ties"]:
            assert found.opening_ties == int(row["opening_ties"])


@pytest.mark.parametrize(
    ("name", "seed", "rolls"), [("1", "1", 122), ("long", "123456789012345678901234567890", 83)]
)
def test_matches_that_gnubg_1_08_dealt(name, seed, rolls):
    match = read(ROOT / f"tests/parsers/cases/gnubg-1.08-seed-{name}.sgf")
    found = check(match, "mersenne", seed)
    assert (found.agrees, found.rolls, found.generator) == (True, rolls, "SFMT")
    assert (check(match, "mersenne", "2").generator, check(played(ONE)).generator) == (
        None,
        "MT19937",
    )


@pytest.mark.parametrize("seed", [20260122, 3**100])
def test_a_match_that_gnubg_deals_now(gnubg, tmp_path, seed):
    commands = ["set rng mersenne", f"set seed {seed}", "set display off", "set automatic game on"]
    for player in (0, 1):
        commands.append(f"set player {player} gnubg")
        commands += [
            f"set player {player} {kind} evaluation plies 0" for kind in ("chequer", "cube")
        ]
    commands += ["new match 3", "save match m.sgf", ""]
    subprocess.run(
        [gnubg, "-t", "-q", "-r"],
        input="\n".join(commands).encode(),
        cwd=tmp_path,
        env={"HOME": str(tmp_path)},
        capture_output=True,
        check=True,
    )
    found = check(read(tmp_path / "m.sgf"), "mersenne", str(seed))
    assert (found.agrees, found.rolls > 20) == (True, True)


def test_the_command(cli, tmp_path):
    seed = "hmac", SEED, COMMITMENT, ("alice", "bob")
    (tmp_path / "m.sgf").write_text(write_sgf(played(dice_of(*seed))))
    (tmp_path / "dice.txt").write_text(listing(altered(dice_of(*seed), 12))[1], encoding="utf-16")
    options = "--scheme", "hmac", "--seed", SEED, "--commitment", COMMITMENT
    honest = cli(
        "verify", "m.sgf", *options, "--contribution=alice", "--contribution=bob", "--json"
    )
    assert [honest.json[key] for key in ("agrees", "rolls", "first_difference")] == [True, 28, None]
    listed = cli("verify", "m.sgf", "--scheme", "list", "--seed", "dice.txt", "--fail-on-alarm")
    assert listed.code == 4
    assert "where 6-6 was due" in listed.out
    assert cli("verify", "m.sgf", "--seed", "1").code == 2
    assert "is no scheme" in cli("verify", "m.sgf", "--scheme", "hub", "--seed", "1").err
    assert not (tmp_path / "archive.duckdb").exists()
