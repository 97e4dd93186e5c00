"""The turns of a match that are worth a word: swings, runs, errors and turning points."""

from collections.abc import Iterator, Sequence

from parsers.rules.model import Game, Turn
from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import counted, number, one_in, signed
from pipeline.stats.answers.match import CubeError, MatchReview, Swing, largest_errors
from pipeline.stats.answers.match_runs import Run
from pipeline.stats.answers.match_story import GameStory, TurningPoint
from pipeline.stats.answers.streaks import MatchShare
from pipeline.stats.answers.words.plays import play_made

_DEEDS = {
    "no double": ("does not double", "missed double"),
    "double": ("doubles wrongly", "double"),
    "take": ("takes, and should pass", "take"),
    "pass": ("passes, and should take", "pass"),
}
"""By kind of turning point: what the player does, and its name."""
_LISTED_ERRORS = 6


def amount(value: float, length: int) -> str:
    """The size of a change in the chance to win the match, or in money play of the points."""
    if not length:
        return f"{abs(value):.2f} points"
    return f"{abs(value):.0%}" if abs(value) >= 0.095 else f"{abs(value):.1%}"


def chief_moments(review: MatchReview, names: Sequence[str]) -> Iterator[Sentence]:
    """The longest runs and the largest swing."""
    for kind in sorted({each.kind for each in review.runs}):
        longest = max((each for each in review.runs if each.kind == kind), key=lambda r: r.length)
        yield Sentence(f"A long run: {run(longest, names)}.", Weight.ESSENTIAL)
    for swing in review.swings[:1]:
        yield Sentence(
            f"The largest swing: {names[swing.seat]}'s {swing.roll} in game {swing.game}, turn "
            f"{swing.turn}, {_worth(swing, review.match_length)}.",
            Weight.EXTRA,
        )


def _worth(swing: Swing, length: int) -> str:
    return f"{'gaining' if swing.luck > 0 else 'costing'} {amount(swing.luck_mwc, length)}"


def run(found: Run, names: Sequence[str]) -> str:
    did = (
        f"rolled {found.length} doubles"
        if found.kind == "doubles"
        else f"danced {found.length} times"
    )
    return f"{names[found.seat]} {did} in a row in game {found.game}"


def run_share(share: MatchShare) -> str:
    """How common a run of that length is."""
    holding, matches = share
    count = f"{holding:,} of the archive's {counted(matches, 'match')} when this page was written"
    if holding < 2 or 2 * holding > matches:
        return f"A run at least this long stood in {count}."
    rarity = one_in(holding / matches, "match").capitalize()
    return f"{rarity} holds a run at least this long: {count}."


def cube_error(error: CubeError, names: Sequence[str]) -> str:
    return f"{names[error.seat]} in game {error.game}, turn {error.turn} ({error.mistake})"


def decision(point: TurningPoint, review: MatchReview, names: Sequence[str]) -> str:
    """A cube decision or a resignation, as a clause that begins with the player."""
    name, length = names[point.seat], review.match_length
    cost = amount(point.worth, length) + " of the match" * bool(length)
    if point.kind == "resignation":
        has_rolls = any(side.dice[point.game - 1] for side in review.players)
        when = f"game {point.game}" + ("" if has_rolls else " before any roll")
        if point.ends_match:
            chance = f"about {-point.worth:.0%}"
            return f"{name} resigned the match in {when}, when the chance to win it was {chance}"
        return f"{name} resigned {when}, giving up about {cost}"
    if point.times > 1 and point.kind == "no double":
        return f"{name} missed a double {point.times} times in game {point.game}, which cost {cost}"
    deed = _DEEDS[point.kind][1]
    return f"{name}’s {deed} in game {point.game}, turn {point.turn} cost {cost}"


def turning_point(
    point: TurningPoint,
    turn: Turn | None,
    better: tuple[str, int] | None,
    review: MatchReview,
    names: Sequence[str],
) -> Answer:
    """`better` is the engine's play, with the depth that chose it."""
    cost = amount(point.worth, review.match_length) + " of the match" * bool(review.match_length)
    if turn is None:
        deed = "resigns"
        text = f"{decision(point, review, names)}. A timeout looks the same in a log."
    elif point.kind == "play":
        deed = f"misplays {turn.high}-{turn.low}"
        text = f"Playing {play_made(turn)} cost {cost}."
        if better:
            text += " GNU Backgammon plays {} ({}-ply).".format(*better)
    elif point.kind == "roll":
        deed = f"rolls {'a lucky' if point.worth > 0 else 'an unlucky'} {turn.high}-{turn.low}"
        text = (
            f"Against an average roll it {'gained' if point.worth > 0 else 'cost'} {cost}. "
            f"The play: {play_made(turn)}."
        )
    else:
        deed, text = _DEEDS[point.kind][0], f"{decision(point, review, names)}."
    return Answer(f"{names[point.seat]} {deed}", [Sentence(text)])


def game_result(game: Game, names: Sequence[str]) -> str:
    if game.winner is None:
        return "no result"
    how = {"passed": " by a pass", "resigned": " by resignation"}.get(game.ending, "")
    return f"{names[game.winner]} won {counted(game.points, 'point')}{how}"


def game_end(story: GameStory, names: Sequence[str], length: int) -> str:
    game = story.game
    if game.winner is None:
        return "The log stops here, without a result."
    text = f"{game_result(game, names)}{'' if game.turns else ', before any roll'}."
    if story.resignation >= 0.005:
        cost = amount(story.resignation, length) + " of the match" * bool(length)
        text += f" Resigning gave up about {cost}."
    return text


def listings(review: MatchReview, names: Sequence[str]) -> Iterator[Answer]:
    """For the terminal, where a page has boards and its list of turns."""
    yield Answer(
        "The rolls",
        figures=[
            Sentence(
                f"Game {game + 1}, {name}: {' '.join(side.dice[game]) or 'none'}", Weight.ADMIN
            )
            for game in range(review.games)
            for name, side in zip(names, review.players, strict=True)
        ],
    )
    if review.swings:
        rows = [
            (
                *map(str, (each.game, each.turn, names[each.seat], each.roll)),
                signed(each.luck, 3),
                _worth(each, review.match_length),
                each.position or "",
            )
            for each in review.swings
        ]
        headings = ("Game", "Turn", "Player", "Roll", "Luck", "Worth", "Position")
        table = Table(headings, rows, left=(2, 5, 6), weight=Weight.ADMIN)
        yield Answer("The rolls that swung it most", tables=[table])
    if review.plies is not None:
        yield Answer(
            "Cube errors, largest first" if review.cube_errors else "There was no cube error",
            figures=[Sentence(line, Weight.ADMIN) for line in _cube_errors(review, names)],
        )


def _cube_errors(review: MatchReview, names: Sequence[str]) -> Iterator[str]:
    listed = largest_errors(review.cube_errors, _LISTED_ERRORS)
    for error in listed:
        text = f"{cube_error(error, names)}, costing {number(error.error, 3)}"
        if error.dispute:
            text += f": pipeline prop {error.position} --dispute {error.dispute}"
        elif error.position:
            text += f": {error.position} (no prop: the cube was not there to be turned)"
        yield text
    if more := len(review.cube_errors) - len(listed):
        yield f"and {more:,} smaller or repeated; --json lists them all."
