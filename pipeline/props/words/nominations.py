"""A prop that the archive nominated: its title, and where it comes from."""

from parsers.rules.dice import Roll
from parsers.rules.position import Position, away, turn_round
from pipeline.formats import counted
from pipeline.props.disputes import Dispute
from pipeline.props.nominations import NominatedMistake
from pipeline.props.words.amounts import fixed

_DEEDS = {
    "play": "Blue played {played} where the engine plays {best}",
    "no double": "Blue did not double",
    "double": "Blue doubled",
    "take": "Blue doubled and White took",
    "pass": "Blue doubled and White passed",
}


def deed(mistake: NominatedMistake) -> str:
    checked = f"by the archive's {mistake.plies}-ply analysis, which was not checked again"
    if mistake.rechecked:
        checked = f"when checked again at {mistake.plies}-ply"
    did = _DEEDS[mistake.action].format(played=mistake.played, best=mistake.best)
    return f"{did}, an error of {fixed(mistake.error, 3)} EMG {checked}."


def title(dispute: Dispute) -> str:
    """The question with its cube and score, as in "Double to 2 or wait, for money?"."""
    position = dispute.position
    where, turned = _where(position), 2 * position.cube
    if position.dice:
        first, second = (side.choice.removeprefix("play ") for side in dispute.sides)
        return f"{first} or {second} with {Roll(*position.dice)}, {where}?"
    if dispute.kind == "take":
        return f"Take or pass the cube at {turned}, {_where(turn_round(position))}?"
    if dispute.kind == "too-good":
        return f"Cash {counted(position.cube, 'point')} or play on, {where}?"
    return f"{'Redouble' if position.owner == 'roller' else 'Double'} to {turned} or wait, {where}?"


def _where(position: Position) -> str:
    """The score of the player who decides."""
    if not position.length:
        return "for money"
    if away(position) == (1, 1):
        return "at double match point"
    own, other = position.score
    standing = "leading" if own > other else "trailing" if own < other else "level at"
    return f"{standing} {own}–{other} in a match to {position.length}"
