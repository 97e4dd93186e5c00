"""Have a running engine analyse one match, and check that what comes back is that match."""

import re
import secrets
from collections.abc import Iterator, Sequence

from parsers.errors import ParseError
from parsers.rules.board import START, Steps, flip
from parsers.rules.dice import ROLLS
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Game, Header, Match, Setup, Turn
from parsers.sgf.game import LETTERS
from parsers.sgf.reader import read_sgf
from parsers.sgf.writer import write_sgf
from pipeline.engine.process import Engine
from pipeline.errors import EngineError
from pipeline.store.rows import has_luck, needs_luck_range, rolls_after_takes

_DEEP_CACHE = 2**19  # Evaluations kept; the engine's default.
_QUICK_CACHE = 2**16  # Ample at 0-ply, and some 4% faster.
_FIRST_CHOICE = re.compile(r"\]A\[\d+\]\[([a-z]+) ")
_LUCK_OF_ROLL = re.compile(r"DI\[(\d)(\d)\][^;)]*LU\[([-+]?\d+\.\d+)\]")


def needs_errors(game: Game, plies: int) -> bool:
    """Whether an analysis at this depth would be the game's deepest."""
    has_rolls = any(turn.kind == "roll" for turn in game.turns)
    return has_rolls and (game.plies is None or game.plies < plies)


def evaluate(
    engine: Engine, match: Match, plies: int, met: MatchEquityTable, timeout: float
) -> None:
    """Add the errors and all the luck values that the match lacks. Raises EngineError."""
    games = [game for game in match.games if needs_errors(game, plies) or not has_luck(game)]
    stretches = [(game, turns) for game in games for turns in _stretches(game)]
    deepen = [game for game in games if needs_errors(game, plies)]
    if stretches:
        trees = [_tree(game, turns) for game, turns in stretches]
        depth = plies if deepen else None
        text = _analyse(engine, match.header, trees, depth, not all(map(has_luck, games)), timeout)
        try:
            answer = read_sgf(text, met)
        except ParseError as error:
            raise EngineError(f"the engine's answer cannot be read: {error}") from error
        if [_outline(g.turns) for g in answer.games] != [_outline(t) for _, t in stretches]:
            raise EngineError("the engine's answer does not hold the dice and plays that went in")
        for (game, turns), analysed in zip(stretches, answer.games, strict=True):
            _copy(analysed, turns, needs_errors(game, plies))
    for game in deepen:
        game.plies, game.engine, game.coarse = plies, engine.version, False
    if not all(map(has_luck, games)):
        raise EngineError("the engine's answer lacks the luck of some rolls")
    _add_luck_of_all_rolls(engine, match, timeout)


def first_choices(
    engine: Engine, rules: Header, turns: Sequence[tuple[Game, Turn]], plies: int
) -> list[Steps]:
    """The engine's play at each turn, where a legal one was made. Raises EngineError.

    They go in as one analysis, since the engine idles for 10 ms over each `hint`.
    """
    trees = [_tree(game, [turn]) for game, turn in turns]
    timeout = 30 + len(turns) * (plies + 0.1)
    found = _FIRST_CHOICE.findall(_analyse(engine, rules, trees, plies, False, timeout))
    if len(found) != len(turns):
        raise EngineError("the engine's answer lacks the analysis of some plays")
    return [
        tuple(zip(points[::2], points[1::2], strict=True))
        for (_, turn), letters in zip(turns, found, strict=True)
        for points in [[LETTERS[turn.seat].index(letter) for letter in letters]]
    ]


def _stretches(game: Game) -> Iterator[list[Turn]]:
    """Runs of orderly play on a known board. The engine gets each as a game of its own.

    So it never meets an illegal play or a missing turn, after which it would lose the board.
    """
    stretch: list[Turn] = []
    for turn in game.turns:
        if stretch and not _follows(stretch[-1], turn):
            yield stretch
            stretch = []
        if turn.board is not None and (stretch or turn.kind in ("roll", "double")):
            stretch.append(turn)
    if stretch:
        yield stretch


def _follows(last: Turn, turn: Turn) -> bool:
    if turn.board is None or turn.setup is not None:
        return False
    if last.kind == "roll":
        return last.play == "legal" and turn.seat != last.seat
    return turn.kind != "roll" if last.kind == "double" else True


def _setup(turn: Turn) -> Setup:
    assert turn.board is not None
    return Setup(flip(turn.board) if turn.seat else turn.board, turn.cube, turn.owner)


def _tree(game: Game, turns: list[Turn]) -> Game:
    """A roll without a legal play goes in as an unplayed one, which still has its luck."""
    bare = [
        Turn(t.kind, t.seat, t.high, t.low, t.steps if t.play == "legal" else None) for t in turns
    ]
    if (turns[0].board, turns[0].cube, turns[0].owner) != (START, 1, -1):
        bare[0].setup = _setup(turns[0])
    return Game(game.score, bare, crawford=game.crawford)


def _outline(turns: list[Turn]) -> list[object]:
    return [(turn.kind, turn.seat, turn.high, turn.low, turn.board, turn.cube) for turn in turns]


def _copy(analysed: Game, turns: list[Turn], with_errors: bool) -> None:
    if with_errors and analysed.plies is None and any(t.play == "legal" and t.steps for t in turns):
        raise EngineError("the engine's answer lacks the analysis of some plays")
    for turn, given in zip(turns, analysed.turns, strict=True):
        if turn.luck is None:
            turn.luck = given.luck
        if with_errors and not turn.rolled_out:
            turn.take_errors(given)


def _add_luck_of_all_rolls(engine: Engine, match: Match, timeout: float) -> None:
    """Ask for the luck of all 21 rolls where one may have been hidden, and after each take."""
    places: list[tuple[Game, Turn, int | None]] = []
    for game in match.games:
        if game.next_turn and needs_luck_range(game):
            places.append((game, game.next_turn, None))
        after_takes = rolls_after_takes(game).items()
        places += ((game, turn, at) for at, turn in after_takes if at not in game.lucky_rolls)
    if not places:
        return
    trees = [
        Game(game.score, [Turn("roll", turn.seat, *roll, setup=setup)], crawford=game.crawford)
        for game, turn, _ in places
        for setup in [_setup(turn)]
        for roll in ROLLS
    ]
    found = _LUCK_OF_ROLL.findall(_analyse(engine, match.header, trees, None, True, timeout))
    if [(int(high), int(low)) for high, low, _ in found] != list(ROLLS) * len(places):
        raise EngineError("the engine's answer lacks the luck of some of a position's 21 rolls")
    for number, (game, _, index) in enumerate(places):
        values = [float(luck) for _, _, luck in found[number * len(ROLLS) :][: len(ROLLS)]]
        if index is None:
            game.luck_range = min(values), max(values)
        else:
            game.lucky_rolls[index] = sum((luck > 0) << bit for bit, luck in enumerate(values))


def _analyse(
    engine: Engine,
    rules: Header,
    games: list[Game],
    plies: int | None,
    with_luck: bool,
    timeout: float,
) -> str:
    """The analysed SGF of these games. Without `plies`, no decision is analysed."""
    # After a failed load the engine saves the match before; a name used once gives that away.
    mark = f"player-{secrets.token_hex(6)}"
    header = Header(
        players=(mark, "opponent"),
        length=rules.length,
        crawford_rule=rules.crawford_rule,
        jacoby=rules.jacoby,
        has_cube=rules.has_cube,
    )
    (engine.folder / "in.sgf").write_text(write_sgf(Match(header, games, "sgf")), encoding="ascii")
    answer = engine.folder / "out.sgf"
    answer.unlink(missing_ok=True)
    decisions = "off" if plies is None else "on"
    engine.run(
        [
            f"set analysis moves {decisions}",
            f"set analysis cube {decisions}",
            f"set analysis luck {'on' if with_luck else 'off'}",
            f"set analysis chequerplay evaluation plies {plies or 0}",
            f"set analysis cubedecision evaluation plies {plies or 0}",
            f"set cache {_DEEP_CACHE if plies else _QUICK_CACHE}",
            "load match in.sgf",
            "analyse match",
            "save match out.sgf",
        ],
        timeout,
    )
    text = answer.read_text(encoding="ascii", errors="replace") if answer.exists() else ""
    if f"PW[{mark}]" not in text:
        raise EngineError("the engine did not load or save the match")
    return text
