import re
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.rules.board import SIDE, START, make_board, pips
from parsers.rules.ids import gnubg_id, position_id, read_id, turn_ids, xgid
from parsers.rules.model import Game, Header, Match, Turn
from parsers.rules.playthrough import check_match
from parsers.rules.position import Position, PositionError, turn_position
from parsers.sgf.writer import write_sgf
from tests.support.generator import generate
from tests.support.gnubg_script import ask_gnubg
from tests.support.positions import ARTICLE, random_positions

MATCH_ID = "cAmgABAAEAAE"
XGID = "-b-BaBCB----bD-AAcbe------:0:0:1:00:2:1:0:5:10"
BOARD = make_board(
    {16: 1, 15: 1, 13: 4, 7: 2, 6: 3, 5: 2, 3: 2}, {24: 2, 21: 1, 13: 2, 8: 3, 7: 2, 6: 5}
)


@pytest.fixture(scope="module")
def positions():
    return random_positions(80, seed=1)


def test_the_articles_position():
    assert read_id(ARTICLE) == Position(BOARD)
    assert pips(BOARD) == (131, 163)
    position = Position(BOARD, 5, (2, 1))
    assert (gnubg_id(position), xgid(position)) == (f"{ARTICLE}:{MATCH_ID}", f"XGID={XGID}")
    assert position_id(START) == "4HPwATDgc/ABMA"


@pytest.mark.parametrize(
    "text",
    [
        f"{ARTICLE}:{MATCH_ID}",
        f"{MATCH_ID}:{ARTICLE}",
        f" {ARTICLE} {MATCH_ID}\n",
        f"GNU Backgammon  Position ID: {ARTICLE}\n   Match ID   : {MATCH_ID}",
        f"GNUbg ID {ARTICLE}:{MATCH_ID}",
        f"GNUbgID={ARTICLE}:{MATCH_ID}",
        XGID,
        f"XGID={XGID}",
        f"xgid: {XGID}",
        XGID.removesuffix(":10"),
        XGID.replace(":00:", ":D:"),
    ],
)
def test_ids_as_people_paste_them(text):
    assert read_id(text) == Position(BOARD, 5, (2, 1))


def test_round_trips(positions):
    for position in positions:
        assert read_id(gnubg_id(position)) == position
        assert read_id(xgid(position)) == position


def test_the_engine_reads_both_ids_as_we_do(gnubg, positions):
    script = """
        answer = []
        for ids, xgid in given:
            gnubg.command('set matchid ' + ids[15:])
            gnubg.command('set board ' + ids[:14])
            state = [gnubg.board(), gnubg.cubeinfo(), gnubg.posinfo()['dice'], gnubg.gnubgid()]
            gnubg.command('set xgid ' + xgid)
            answer.append([*state, gnubg.gnubgid()])
    """
    answers = ask_gnubg(gnubg, script, [(gnubg_id(p), xgid(p)) for p in positions])
    for position, (board, cube, dice, ids, ids_of_xgid) in zip(positions, answers, strict=True):
        seat = position.seat
        assert board == [list(position.board[SIDE + 1 :]), list(position.board[1:SIDE])]
        assert (cube["move"], cube["matchto"], cube["cube"]) == (
            seat,
            position.length,
            position.cube,
        )
        assert (
            cube["cubeowner"]
            == {"centre": -1, "roller": seat, "opponent": 1 - seat}[position.owner]
        )
        assert (cube["score"][seat], cube["score"][1 - seat]) == position.score
        assert (cube["crawford"], cube["jacoby"]) == (position.crawford, position.jacoby)
        assert tuple(dice) == (position.dice or (0, 0))
        assert read_id(ids) == position
        # The engine swaps the seats of an XGID whose top player is on roll.
        assert replace(read_id(ids_of_xgid), seat=seat) == position


def test_each_turns_ids_are_those_of_the_engines_export(gnubg):
    match = next(
        match
        for match in generate(20, seed=4, lengths=(7,))
        if len({turn.kind for game in match.games for turn in game.turns}) == 4
    )
    script = """
        import glob
        open('m.sgf', 'w').write(given)
        gnubg.command('load match m.sgf')
        gnubg.command('export match text m.txt')
        answer = [open(name).read() for name in sorted(glob.glob('m*.txt'))]
    """
    exports = ask_gnubg(gnubg, script, write_sgf(match))
    kinds = set()
    for number, (game, text) in enumerate(zip(match.games, exports, strict=True), 1):
        shown = re.findall(r"Position ID: (\S+)\s+Match ID   : (\S+)", text)
        for index, (turn, ids) in enumerate(zip(game.turns, shown, strict=False), 1):
            ours = turn_ids(match, number, index)
            assert read_id(ours) == read_id(":".join(ids)), (number, index)
            kinds.add(turn.kind)
    assert kinds == {"roll", "double", "take", "drop"}


def test_every_answer_to_a_double_gives_the_doublers_position():
    turns = [
        Turn("roll", 0, 3, 1, ((8, 5), (6, 5))),
        *(Turn("double", 1), Turn("double", 0), Turn("take", 1)),
        Turn("roll", 1, 6, 5, None),
        Turn("roll", 0, 2, 1, ((13, 10),)),
    ]
    match = check_match(Match(Header(players=("a", "b"), length=0), [Game((0, 0), turns)], "mat"))
    board = make_board({24: 2, 13: 5, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 2, 6: 4, 5: 2})
    assert {turn_position(match, 1, turn) for turn in (2, 3, 4)} == {Position(board)}
    assert turn_position(match, 1, 5) == Position(board, cube=4, owner="opponent", dice=(6, 5))
    for game, turn, cause in ((2, 1, "no game 2"), (1, 0, "no turn 0"), (1, 6, "unknown")):
        with pytest.raises(PositionError, match=cause):
            turn_ids(match, game, turn)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither"),
        (ARTICLE[:-1], "position ID .* 13 characters"),
        (ARTICLE[:-1] + "!", 'cannot hold "!"'),
        (ARTICLE[:-1] + "B", "past the last point"),
        ("//////////////", "impossible position: one side has 84 checkers"),
        ("AQAAAAAAAgAAAA", "impossible position: both sides"),
        (f"{ARTICLE}:{MATCH_ID[:-1]}", "match ID .* 11 characters"),
        (f"{ARTICLE}:cImjABAAEAAE", "dice are 7 and 0"),
        (f"{ARTICLE}:YAmgABAAEAAE", "cube owner"),
        (f"{ARTICLE}:fwmgABAAEAAE", "cube is over"),
        (XGID[1:], "XGID .* the board"),
        ("XGID=" + XGID[:26], "1 fields"),
        (XGID.replace(":00:", ":71:"), "the dice"),
        (XGID.replace(":0:0:1:", ":0:0:0:"), "the turn"),
        (XGID.replace("D", "E"), "16 checkers"),
        ("A" + XGID[1:].replace("D", "C"), "wrong bar"),
    ],
)
def test_a_bad_id_says_what_is_wrong(text, cause):
    with pytest.raises(PositionError, match=cause):
        read_id(text)


@given(st.sampled_from([f"{ARTICLE}:{MATCH_ID}", XGID]), st.integers(0, 45), st.text(max_size=2))
def test_a_mistyped_id_is_refused_or_names_a_real_position(text, at, typo):
    with suppress(PositionError):
        position = read_id(text[:at] + typo + text[at + 1 :])
        assert sum(position.board[:SIDE]) == sum(position.board[SIDE:]) == 15


@pytest.mark.parametrize(
    "text",
    [
        "Position-ID: 4NvBADHMbuApAA    Match-ID: cAmgABAAEAAE",
        "match_id=cAmgABAAEAAE, position_id=4NvBADHMbuApAA",
        "GNU-ID: 4NvBADHMbuApAA:cAmgABAAEAAE",
    ],
)
def test_labels_in_any_spelling(text):
    assert read_id(text) == read_id("4NvBADHMbuApAA:cAmgABAAEAAE")


@pytest.mark.parametrize(
    "text",
    ["11ccccchhhjjjjj:66666888dddddoo:N0N:13:W:IB:0:0:5:0", "11c:66o:W1N", "OGID=11c:66o:N0N::W"],
)
def test_an_ogid_is_refused_as_one(text):
    with pytest.raises(PositionError, match="is an OGID"):
        read_id(text)
