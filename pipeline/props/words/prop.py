"""The answer to a dispute: all that two players need to play it out."""

from collections.abc import Iterator

from parsers.rules.board import pips
from parsers.rules.position import Position, is_post_crawford
from pipeline.props.disputes import Dispute, Kind, Origin, Side
from pipeline.props.opinion import Opinion
from pipeline.props.payouts import FURTHER_MONEY_DOUBLES, Payout
from pipeline.props.terms import fair_terms
from pipeline.props.words.amounts import describe_stake, format_amount
from pipeline.props.words.opinion import WordedOpinion, worded_opinion
from pipeline.props.words.payments import Payments, PayoutTable, payout_table, show_payments
from pipeline.props.words.position import Situation, describe_cube
from pipeline.props.words.sides import called, subject

_QUESTIONS: dict[Kind, str] = {
    "play": "Which play?",
    "double": "Double and take, or no double?",
    "beaver": "Beaver, or take?",
    "take": "Take, or pass?",
    "too-good": "Play on, or cash?",
}
_GAMES: dict[Kind, list[str]] = {
    "double": ["After double and take", "After no double"],
    "beaver": ["After the beaver"],
    "take": ["After double and take"],
    "too-good": ["Playing on"],
}


class Prop(Situation):
    """The report, the post, the sheet and the terminal lay it out, and it is the JSON."""

    dispute: Kind
    question: str
    post_crawford: bool
    pips: tuple[int, int]
    stake: float
    sides: tuple[Side, Side]
    terms: tuple[str, ...]
    fee: float
    tables: tuple[PayoutTable, ...]
    key: str
    """How to read the tables."""
    engine: WordedOpinion | None
    notes: tuple[str, ...]
    seating: tuple[Side, Side]
    """Who plays Blue and who White; where games are paired, in the first of a pair."""
    is_paired: bool

    @property
    def payments(self) -> list[Payments]:
        """The tables as they are shown, with who pays whom."""
        return show_payments(self.tables, self.seating, self.stake, has_fee=self.has_fee)

    @property
    def result_headings(self) -> list[str]:
        """Of the columns before the payments."""
        return ["Blue's result", *(["Score", "MWC"] if self.length else ["How"])]

    @property
    def has_fee(self) -> bool:
        return format_amount(self.fee, self.stake) != "0"

    def in_a_line(self, table: PayoutTable) -> str:
        """As in "Playing on, Blue's result and what Blue gets after the fee: wins 2 → +1; …"."""

        def got(row: Payout) -> str:
            amount = format_amount(abs(row.after_fee), self.stake, trim=row.mwc is None)
            return amount if amount == "0" else f"{'+' if row.after_fee > 0 else '−'}{amount}"

        fee = " after the fee" * self.has_fee
        rows = "; ".join(f"{row.result.lower()} → {got(row)}" for row in table.rows)
        return f"{table.title}, Blue's result and what Blue gets{fee}: {rows}."

    @property
    def how_to_score(self) -> str:
        blue, after = called(self.seating[0]), ", after the fee" * self.has_fee
        return f"Write down what {blue} receives (+) or pays (−){after}."


def make_prop(dispute: Dispute, opinion: Opinion | None = None) -> Prop:
    position, terms = dispute.position, fair_terms(dispute)
    plays = [side.choice.replace("play", "After", 1) for side in dispute.sides]
    return Prop(
        **vars(Situation.of(position, dispute.met)),
        dispute=dispute.kind,
        question=_QUESTIONS[dispute.kind],
        post_crawford=is_post_crawford(position),
        pips=pips(position.board),
        stake=dispute.stake,
        sides=dispute.sides,
        terms=_terms(dispute, terms.starts, terms.fee),
        fee=terms.fee,
        tables=tuple(
            map(payout_table, _GAMES.get(dispute.kind, plays), terms.starts, terms.payouts)
        ),
        key=_key(dispute),
        engine=worded_opinion(opinion, dispute) if opinion else None,
        notes=tuple(origin_notes(dispute.origin)),
        seating=dispute.seating,
        is_paired=dispute.is_paired,
    )


def origin_notes(origin: Origin) -> Iterator[str]:
    if origin.played:
        text = f"In the match Blue played {origin.played}"
        if origin.played_best:
            text += f", as the engine would. Its second choice is {origin.engines_play}"
        elif origin.engines_play:
            text += f", and the engine's best is {origin.engines_play}"
        yield f"{text}."
    if origin.is_cubeless:
        yield "The match had no cube, but these figures assume one."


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
            f"{subject(first)} {acts[0]}",
            f"{subject(second)} {acts[1]}",
            stake,
            "There is no fee.",
        )
    blue, white = dispute.seating
    act = "rolls without doubling" if dispute.kind == "too-good" else "rolls first, having doubled"
    return (
        f"{subject(blue)} plays Blue and {act}.",
        f"{subject(white)} plays White.",
        f"The {cubes[0]}.",
        stake,
        "There is no fee." if dispute.kind == "beaver" else _fee(dispute, blue, white, fee),
    )


def _fee(dispute: Dispute, blue: Side, white: Side, fee: float) -> str:
    amount = format_amount(abs(fee), dispute.stake, trim=True)
    if amount == "0":
        return "The fee is 0, since a pass would leave the match even."
    if fee > 0:
        return (
            f"For each game {called(blue)} pays {called(white)} a fee of {amount}: what a pass "
            "would give Blue."
        )
    return (
        f"For each game {called(white)} pays {called(blue)} a fee of {amount}. The fee runs this "
        "way because Blue would still be the underdog in the match after a pass."
    )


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
