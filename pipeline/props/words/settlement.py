"""The answer to "what is fair to pay?", from counted rolls."""

from collections.abc import Iterator, Sequence

from pydantic import computed_field

from pipeline.answer import Answer, Sentence, Table
from pipeline.formats import capitalised, percent
from pipeline.props.settlement import TABLE_CUBE, Case, RuleOfThumb, Settlement
from pipeline.props.words.amounts import decimals, fixed, format_stake, significant, who_pays
from pipeline.props.words.position import describe_score
from pipeline.result import Worded

PARTIES = ("the player", "the opponent")


class WordedRuleOfThumb(RuleOfThumb, Worded):
    @computed_field
    @property
    def rule(self) -> str:
        return f"({self.base} − {significant(self.underdog)}) × {self.cube:.12g}/{TABLE_CUBE}"


class WordedSettlement(Settlement, Worded):
    rule_of_thumb: WordedRuleOfThumb | None
    names: tuple[str, str] | None = None
    """The player's, then the opponent's."""

    @property
    def parties(self) -> tuple[str, str]:
        return self.names or PARTIES

    @property
    def subjects(self) -> Sequence[str]:
        """To open a sentence."""
        return self.names or list(map(capitalised, PARTIES))

    @computed_field
    @property
    def situation(self) -> str:
        stake = "" if self.stake == 1 else f", and the stake is {format_stake(self.stake)}"
        score = describe_score(self.position, *(self.names or ("player", "opponent")))
        return f"{score}. The cube is at {self.cube}{stake}."

    @computed_field
    @property
    def assumptions(self) -> tuple[str, ...]:
        return _assumptions(self)


def amount_places(stake: float, length: int) -> int:
    """Two decimals for points and three for match equity, or more for a small stake."""
    return decimals(stake) - (not length)


def settlement_answer(one: WordedSettlement | None, rows: Sequence[WordedSettlement]) -> Answer:
    """Of `one` number of winning rolls, of a table's `rows`, or of both."""
    shown = one or rows[0]
    return Answer(
        shown.situation,
        [Sentence(text) for text in _of_one(one)] if one else [],
        tables=[_table(rows)] if rows else [],
        notes=[Sentence(text) for text in shown.assumptions],
    )


def _gammons(case: Case) -> str:
    named = {0.0: "No gammons", 1.0: "Every loss a gammon"}
    return named.get(case.gammon_rate, f"{significant(100 * case.gammon_rate)}% of losses gammons")


def _of_one(one: WordedSettlement) -> Iterator[str]:
    places = amount_places(one.stake, one.length)
    player = one.parties[0]
    rolls = f"{significant(one.rolls)} rolls of 36 ({percent(one.chance)})"
    yield f"{one.subjects[0]} wins with {rolls}."
    for case in sorted(one.cases, key=lambda case: case.gammon_rate != one.gammon_rate):
        paid = who_pays(case.equity, fixed(case.amount, places), one.parties)
        text = f"{_gammons(case)}: {paid if one.names else paid.lower()}"
        if case.mwc is not None:
            text += f" ({player}'s MWC is {percent(case.mwc, 2)})"
        yield f"{text}, after {case.cube_action}." if case.cube_action else f"{text}."
    if thumb := one.rule_of_thumb:
        yield (
            f"Rule of thumb, without gammons: {thumb.rule} = {fixed(thumb.amount, places)}. Its "
            f"error is {fixed(thumb.error, places, '+')}, or {percent(thumb.relative_error)} of "
            "its amount."
        )


def _table(rows: Sequence[WordedSettlement]) -> Table:
    first, *others = map(_gammons, rows[0].cases)
    has_rule, places = bool(rows[0].rule_of_thumb), amount_places(rows[0].stake, rows[0].length)

    def cells(row: Settlement) -> list[str]:
        amounts = [fixed(-case.equity, places) for case in row.cases]
        rule = ["", ""] * has_rule
        if thumb := row.rule_of_thumb:
            paid = thumb.amount if row.cases[0].payer == "player" else -thumb.amount
            rule = [fixed(paid, places).rstrip("0").rstrip("."), percent(thumb.relative_error)]
        return [f"{row.rolls:g}", percent(row.chance), amounts[0], *rule, *amounts[1:]]

    return Table(
        ["Winning rolls", "Chance", first, *["Rule of thumb", "Its error"] * has_rule, *others],
        list(map(cells, rows)),
        f"What {rows[0].parties[0]} pays. {rows[0].subjects[1]} pays a negative amount",
        left=(),
    )


def _assumptions(found: WordedSettlement) -> tuple[str, ...]:
    doubling = (
        "This assumes that the favourite is on roll for the game's last roll and may double first, "
        "with no further doubling."
        if found.can_double
        else "This assumes no further doubling."
    )
    gammons = f"{found.subjects[0]}'s wins count as single games, and there are no backgammons."
    if not found.length:
        return doubling, gammons
    return (
        doubling,
        gammons,
        "Amounts are match equity, 2 × MWC − 1, and settle the whole match, whose winner would get "
        f"the stake. Match equity table: {found.met}.",
    )
