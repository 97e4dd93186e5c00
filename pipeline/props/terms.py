"""A dispute as a prop: who plays which side, where the cube starts, the fee and the tables."""

from dataclasses import dataclass, replace

from parsers.rules.board import pips
from parsers.rules.position import Position, is_post_crawford, value
from pipeline.props.disputes import QUESTIONS, Dispute, Kind, Side
from pipeline.props.opinion import Opinion
from pipeline.props.payments import Payments, show_payments
from pipeline.props.payouts import (
    FURTHER_MONEY_DOUBLES,
    PayoutTable,
    format_amount,
    payout_table,
    table_cells,
)
from pipeline.props.position import describe_cube
from pipeline.props.situation import Situation


@dataclass(frozen=True)
class Prop(Situation):
    """All that two players need to play a dispute out. Blue is the player on roll."""

    dispute: Kind
    question: str
    post_crawford: bool
    pips: tuple[int, int]
    stake: float
    sides: tuple[Side, Side]
    terms: tuple[str, ...]
    fee: float
    """Paid for each game by whoever plays Blue, with the stake. When negative, received."""
    tables: tuple[PayoutTable, ...]
    key: str
    """How to read the tables."""
    engine: Opinion | None
    notes: tuple[str, ...]
    seating: tuple[Side, Side]
    """Who plays Blue and who White; where games are paired, in the first of a pair."""
    is_paired: bool

    @property
    def payments(self) -> list[Payments]:
        """The tables as they are shown, with who pays whom."""
        return show_payments(self.tables, self.seating, self.stake, has_fee=self.has_fee)

    @property
    def has_fee(self) -> bool:
        return format_amount(self.fee, self.stake) != "0"

    @property
    def cells(self) -> list[list[list[str]]]:
        """The tables with signed amounts, which an admin's copy of `prop.html` may use."""
        return [table_cells(table, self.stake) for table in self.tables]


def make_prop(dispute: Dispute, opinion: Opinion | None = None) -> Prop:
    """Write out the terms and the tables."""
    position, met, stake = dispute.position, dispute.met, dispute.stake
    has_fee = dispute.kind in ("take", "too-good")
    fee = value(position, met, position.cube) if has_fee else 0.0
    games = _games(dispute)
    return Prop(
        **vars(Situation.of(position, met)),
        dispute=dispute.kind,
        question=QUESTIONS[dispute.kind],
        post_crawford=is_post_crawford(position),
        pips=pips(position.board),
        stake=stake,
        sides=dispute.sides,
        terms=_terms(dispute, [start for _, start in games], fee * stake),
        fee=fee * stake,
        tables=tuple(
            payout_table(title, start, met, fee=fee, stake=stake) for title, start in games
        ),
        key=_key(dispute),
        engine=opinion,
        notes=dispute.notes,
        seating=dispute.seating,
        is_paired=dispute.is_paired,
    )


def _games(dispute: Dispute) -> list[tuple[str, Position]]:
    """The title and the starting cube of each kind of game in the prop."""
    position = dispute.position
    taken = replace(position, cube=2 * position.cube, owner="opponent")
    games: dict[Kind, list[tuple[str, Position]]] = {
        "play": [(side.choice.replace("play", "After", 1), position) for side in dispute.sides],
        "double": [("After double and take", taken), ("After no double", position)],
        "beaver": [("After the beaver", replace(taken, cube=4 * position.cube))],
        "take": [("After double and take", taken)],
        "too-good": [("Playing on", dispute.undoubled)],
    }
    return games[dispute.kind]


def _terms(dispute: Dispute, starts: list[Position], fee: float) -> tuple[str, ...]:
    first, second = dispute.sides
    cubes = [f"cube starts {describe_cube(start)}" for start in starts]
    stake = describe_stake(dispute.position, dispute.stake)
    if dispute.is_paired:
        if dispute.kind == "play":
            acts = ["makes that play as Blue.", f"makes that one. In both games the {cubes[0]}."]
        else:
            acts = [
                f"doubles as Blue, and White takes: the {cubes[0]}.",
                f"rolls without doubling as Blue: the {cubes[1]}.",
            ]
        return (
            "Games are played in pairs, and each side has Blue in one game of a pair.",
            f"{first.subject} {acts[0]}",
            f"{second.subject} {acts[1]}",
            stake,
            "There is no fee.",
        )
    blue, white = dispute.seating
    act = "rolls without doubling" if dispute.kind == "too-good" else "rolls first, having doubled"
    return (
        f"{blue.subject} plays Blue and {act}.",
        f"{white.subject} plays White.",
        f"The {cubes[0]}.",
        stake,
        "There is no fee." if dispute.kind == "beaver" else _fee(dispute, blue, white, fee),
    )


def _fee(dispute: Dispute, blue: Side, white: Side, fee: float) -> str:
    amount = format_amount(abs(fee), dispute.stake, trim=True)
    if amount == "0":
        return "The fee is 0, since a pass would leave the match even."
    if fee > 0:
        return f"For each game {blue} pays {white} a fee of {amount}: what a pass would give Blue."
    return (
        f"For each game {white} pays {blue} a fee of {amount}. The fee runs this way because Blue "
        "would still be the underdog in the match after a pass."
    )


def describe_stake(position: Position, stake: float) -> str:
    """As in "The stake is 5 a point."."""
    unit = "for the match" if position.length else "a point"
    return f"The stake is {format_amount(stake, stake, trim=True)} {unit}."


def _key(dispute: Dispute) -> str:
    key = "Results are Blue's. "
    if dispute.position.length:
        return key + (
            "A payment is 2 × MWC − 1 times the stake, where MWC is Blue's match winning chance "
            f"at the new score. Match equity table: {dispute.met.name}."
        )
    return key + (
        "A payment is the points won times the stake. The rows cover "
        f"{FURTHER_MONEY_DOUBLES} further doubles, and higher cubes pay in the same way."
    )
