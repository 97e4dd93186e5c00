"""A position as a prop and a price give it."""

from dataclasses import dataclass

from parsers.rules.ids import match_id, position_id, xgid
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Owner, Position
from pipeline.props.position import describe_position


@dataclass(frozen=True)
class Situation:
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
