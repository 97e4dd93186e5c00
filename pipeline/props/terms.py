"""A dispute as a prop: where the cube starts in each kind of game, the fee and the payouts."""

from dataclasses import dataclass, replace

from parsers.rules.position import Position, value
from pipeline.props.disputes import Dispute, Kind
from pipeline.props.payouts import Payout, payouts


@dataclass(frozen=True)
class Terms:
    fee: float
    """Paid for each game by whoever plays Blue, with the stake. When negative, received."""
    starts: list[Position]
    """Of each kind of game. Where there are two, the first is the first side's."""
    payouts: list[list[Payout]]


def fair_terms(dispute: Dispute) -> Terms:
    position, met, stake = dispute.position, dispute.met, dispute.stake
    fee = value(position, met, position.cube) if dispute.kind in ("take", "too-good") else 0.0
    taken = replace(position, cube=2 * position.cube, owner="opponent")
    games: dict[Kind, list[Position]] = {
        "play": [position, position],
        "double": [taken, position],
        "beaver": [replace(taken, cube=4 * position.cube)],
        "take": [taken],
        "too-good": [dispute.undoubled],
    }
    starts = games[dispute.kind]
    return Terms(fee * stake, starts, [payouts(each, met, fee=fee, stake=stake) for each in starts])
