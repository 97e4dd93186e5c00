"""Why a match went as it did, the same on its page and in a reply."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from parsers.rules.notation import format_steps
from pipeline.words.formats import counted, one_in
from pipeline.words.plays import write_play

if TYPE_CHECKING:
    from parsers.rules.model import Turn
    from pipeline.stats.match import Balance, CubeError
    from pipeline.stats.match_list import ListedMatch
    from pipeline.stats.match_runs import Run
    from pipeline.stats.streaks import MatchShare

_MOST_UNEXPLAINED = 0.6  # Of the result.
_CUBE_ACTIONS = {"double": "doubles", "take": "takes", "drop": "passes"}
_NO_PLAY = {"unplayed": "not played", "missing": "not in the log"}


def kind(length: int) -> str:
    return f"match to {length}" if length else "money session"


def listed(match: ListedMatch) -> str:
    """One line of `pipeline matches`."""
    first, second = (name or "(unnamed)" for name in match.players)
    started = (
        f"{match.started_at:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        if match.started_at
        else "undated"
    )
    remarks = [
        kind(match.match_length),
        *(["unfinished"] if match.ending == "unfinished" else []),
        *(["simulated"] if match.is_simulated else []),
        *([f"the site's {match.site_match_id}"] if match.site_match_id else []),
    ]
    score = "{}-{}".format(*match.score)
    line = f"{match.match_id}  {started:16}  {first} {score} {second}  ({', '.join(remarks)})"
    return line.replace("\n", " ")


def amount(value: float, length: int) -> str:
    """The size of a change in the chance to win the match, or in money play of the points."""
    if not length:
        return f"{abs(value):.2f} points"
    return f"{abs(value):.0%}" if abs(value) >= 0.095 else f"{abs(value):.1%}"


def why(balance: Balance, names: Sequence[str], length: int) -> str:
    """What went against the side that lost. `names` are by seat."""
    own, other = names[balance.seat], names[1 - balance.seat]
    luck, skill = balance.luck, balance.skill
    if balance.result is None or balance.rest is None:
        luckier, better = own if luck > 0 else other, own if skill > 0 else other
        return f"The dice favoured {luckier}, and {better} lost less through errors."
    if (luck >= 0 and skill >= 0) or abs(balance.rest / balance.result) > _MOST_UNEXPLAINED:
        return (
            "Dice and errors explain only part of the result: the rest is from resignations, gaps "
            "in the log or the engine's own slips."
        )
    if skill >= 0:
        return f"The dice decided it: {own} lost less through errors, but {other} had the luck."
    if luck >= 0:
        return f"Errors decided it: {own} had the better dice, but lost more through errors."
    if luck < skill:
        return f"It was mostly the dice: {other} had the luck, and also lost less through errors."
    return f"It was mostly errors: {own} lost more through them, and also had the worse dice."


def costs(balance: Balance, names: Sequence[str], length: int) -> str:
    """The figures behind `why`."""
    own, other = names[balance.seat], names[1 - balance.seat]
    return (
        f"{'In chances to win the match, the' if length else 'The'} dice "
        f"{'cost' if balance.luck < 0 else 'gave'} {own} {amount(balance.luck, length)}. "
        f"Errors cost {own} {amount(balance.own_errors, length)} "
        f"and {other} {amount(balance.other_errors, length)}."
    )


def run(found: Run) -> str:
    """To follow a name."""
    if found.kind == "doubles":
        return f"rolled {found.length} doubles in a row in game {found.game}"
    return f"danced {found.length} times in a row in game {found.game}"


def run_share(share: MatchShare) -> str:
    """How common a run of that length is."""
    holding, matches = share
    count = f"{holding:,} of the archive's {counted(matches, 'match')} when this page was written"
    if holding < 2 or 2 * holding > matches:
        return f"A run at least this long stood in {count}."
    rarity = one_in(holding / matches, "match").capitalize()
    return f"{rarity} holds a run at least this long: {count}."


def cube_error_title(error: CubeError) -> str:
    return f"Game {error.game}, turn {error.turn}: {error.mistake}"


def play_made(turn: Turn) -> str:
    """What the player did at a turn."""
    if turn.kind != "roll":
        return _CUBE_ACTIONS[turn.kind]
    if turn.steps is None or turn.play in _NO_PLAY:
        return _NO_PLAY.get(turn.play or "", _NO_PLAY["missing"])
    if turn.board and turn.play == "legal":
        return write_play(turn.board, turn.steps)
    return (format_steps(turn.steps) or "no move") + " (illegal)" * (turn.play == "illegal")
