"""A position in words, and as a prop and a price give it."""

from parsers.rules.board import pips
from parsers.rules.dice import Roll
from parsers.rules.ids import match_id, position_id, xgid
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Owner, Position, away, is_post_crawford
from pipeline.result import Result


def describe_position(position: Position) -> str:
    """The score, the roll, the cube and the pips."""
    roll = f"to play {Roll(*position.dice)}" if position.dice else "on roll"
    return (
        f"{describe_score(position)}. Blue is {roll}. The cube is {describe_cube(position)}. "
        "Pips: Blue {}, White {}.".format(*pips(position.board))
    )


def describe_score(position: Position, first: str = "Blue", second: str = "White") -> str:
    """As in "Match to 5, Blue 2, White 1 (3-away, 4-away)"."""
    if not position.length:
        return "Money play, Jacoby rule" if position.jacoby else "Money play"
    text = f"Match to {position.length}, {first} {position.score[0]}, {second} {position.score[1]}"
    text += " ({}-away, {}-away)".format(*away(position))
    if position.crawford:
        return f"{text}, the Crawford game"
    return f"{text}, post-Crawford" if is_post_crawford(position) else text


def describe_cube(position: Position) -> str:
    """As in "at 2, owned by White"."""
    if position.crawford or position.length == 1:
        return f"at {position.cube}, out of play"
    place = {"centre": "in the centre", "roller": "owned by Blue", "opponent": "owned by White"}
    return f"at {position.cube}, {place[position.owner]}"


class Situation(Result):
    position_id: str
    match_id: str
    xgid: str
    length: int
    score: tuple[int, int]
    cube: int
    owner: Owner
    crawford: bool
    jacoby: bool
    dice: tuple[int, int] | None
    situation: str
    met: str | None
    """None for money."""

    @staticmethod
    def of(position: Position, met: MatchEquityTable) -> "Situation":
        return Situation(
            position_id=position_id(position.board),
            match_id=match_id(position),
            xgid=xgid(position),
            length=position.length,
            score=position.score,
            cube=position.cube,
            owner=position.owner,
            crawford=position.crawford,
            jacoby=position.jacoby,
            dice=position.dice,
            situation=describe_position(position),
            met=met.name if position.length else None,
        )
