"""Why a match went as it did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import computed_field

from pipeline.answer import Answer, Comparison, Sentence, Table, Weight
from pipeline.formats import long_date, number, one_in, remainder, signed
from pipeline.result import Worded
from pipeline.seeds.words import WordedVerification, seed_answer
from pipeline.stats.answers.match import Balance, MatchReview
from pipeline.stats.answers.words import sides, turns
from pipeline.stats.answers.words.history import UNEXPLAINED
from pipeline.stats.answers.words.turns import amount
from pipeline.stats.audit.words import faults

_MOST_UNEXPLAINED = 0.6  # Of the result.
_NOT_ANALYSED = "Luck and errors are known only once the whole match is analysed."
_ONE_MATCH = "One match cannot show whether dice are fair; that takes the audit of all matches."


class WordedMatchReview(MatchReview, Worded):
    seed_check: WordedVerification | None

    @computed_field
    @property
    def rarity(self) -> str | None:
        return None if self.chance is None else _rarity(self.chance, self.match_length)

    @computed_field
    @property
    def notes(self) -> list[str]:
        return list(_notes(self))


def player_names(review: MatchReview) -> tuple[str, str]:
    first, second = (side.name or "Unnamed" for side in review.players)
    return first, second


def roles(review: MatchReview) -> tuple[str, str]:
    """What a reply calls the sides. Either player may have asked, so it names neither."""
    first, second = review.players
    if first.won is not None:
        return ("the winner", "the loser") if first.won else ("the loser", "the winner")
    if first.score == second.score:
        return "the first player", "the second player"
    ahead, behind = "the player ahead", "the player behind"
    return (ahead, behind) if first.score > second.score else (behind, ahead)


def match_answer(review: MatchReview, names: tuple[str, str], notice: str | None = None) -> Answer:
    """`names` are by seat: the `player_names` or the `roles`. `notice` is the admin's."""
    balance, length = review.balance, review.match_length
    first, second = map(sides.lines, review.players)
    both = Comparison(names, (first, second))
    seeded = [seed_answer(review.seed_check)] if review.seed_check else []
    sentences = [Sentence(_result(review, names), Weight.DETAIL, key="result")]
    if balance:
        sentences.append(Sentence(_costs(balance, names, length), Weight.USEFUL, key="costs"))
    if review.chance is not None:
        text = f"As for the dice, {_rarity(review.chance, length)}."
        sentences.append(Sentence(text, Weight.MAIN if seeded else Weight.ESSENTIAL))
    return Answer(
        _why(balance, names, length) if balance else _NOT_ANALYSED,
        sentences,
        figures=[
            *sides.chief_figures(both, names, ("doubles", "entries"), Weight.EXTRA),
            *turns.chief_moments(review, names),
        ],
        notes=[*_on_the_dice(seeded), *faults.sites_notice(notice), _identity(review)],
        parts=[
            *seeded,
            *([_course(review, balance, names)] if balance else []),
            sides.dice_part("The dice", both, list(_notes(review))),
            *turns.listings(review, names),
        ],
    )


def _on_the_dice(seeded: Sequence[Answer]) -> Iterator[Sentence]:
    """What one match can show of them, which is nothing unless it has a seed."""
    if not seeded:
        yield Sentence(_ONE_MATCH, Weight.ESSENTIAL)
    for part in seeded:
        text = f"We computed the dice again from what the site published. {part.headline}"
        for each in (Sentence(text, Weight.ESSENTIAL), *part.sentences, *part.figures):
            yield replace(each, is_in_a_part=True)


def _identity(review: MatchReview) -> Sentence:
    text = f"Match {review.match_id}"
    if review.site_match_id:
        text += f" (the site's {review.site_match_id})"
    text += f" is {'an unfinished' if review.ending == 'unfinished' else 'a'} {occasion(review)}."
    return Sentence(text + " It is not in the archive." * (not review.is_stored), Weight.ADMIN)


def occasion(review: MatchReview) -> str:
    """As in "match to 5 of 3 March 2026"."""
    day = f" of {long_date(review.started_at)}" if review.started_at else ""
    return kind(review.match_length) + day


def kind(length: int) -> str:
    return f"match to {length}" if length else "money session"


def _result(review: MatchReview, names: Sequence[str]) -> str:
    first, second = review.players
    ahead = int(not first.won if first.won is not None else first.score < second.score)
    score = f"{review.players[ahead].score}–{review.players[1 - ahead].score}"
    if first.won is not None:
        return f"{names[ahead]} won {score}."
    if first.score == second.score:
        return f"The log ends level, at {score}."
    if review.match_length:
        return f"The log ends with {names[ahead]} ahead {score}."
    return f"{names[ahead]} finished ahead, {score}."


def _why(balance: Balance, names: Sequence[str], length: int) -> str:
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


def _costs(balance: Balance, names: Sequence[str], length: int) -> str:
    """The figures behind `_why`."""
    own, other = names[balance.seat], names[1 - balance.seat]
    return (
        f"{'In chances to win the match, the' if length else 'The'} dice "
        f"{'cost' if balance.luck < 0 else 'gave'} {own} {amount(balance.luck, length)}. "
        f"Errors cost {own} {amount(balance.own_errors, length)} "
        f"and {other} {amount(balance.other_errors, length)}."
    )


def _course(review: MatchReview, balance: Balance, names: Sequence[str]) -> Answer:
    """What the dice cost and what the errors cost, in a column that adds up."""
    own, other, length = names[balance.seat], names[1 - balance.seat], review.match_length
    unit, places, sign = (100, 0, "%") if length else (1, 2, "")
    parts = unit * balance.luck, -unit * balance.own_errors, unit * balance.other_errors
    labels = "The dice, both players’", f"{own}’s errors", f"{other}’s errors"
    rows = [(label, signed(part, places) + sign) for label, part in zip(labels, parts, strict=True)]
    if balance.result is None:
        rows.append((f"Together, for {own}", signed(sum(parts), places) + sign))
    else:
        rows = [
            *([(f"{own} began with", "50%")] if length else []),
            *rows,
            (UNEXPLAINED, remainder(unit * balance.result, parts, places) + sign),
            (f"{own} ended with", "0%" if length else signed(balance.result, 0)),
        ]
    notes = []
    if length and max(map(abs, parts)) > 50:
        notes.append("A chance can be won back and lost again, so a line can be more than 50%.")
    prs = (f"{name} {number(side.pr, 1)}" for name, side in zip(names, review.players, strict=True))
    depth = sides.depth([review.plies or 0], review.engines)
    notes.append(f"PR, where lower is better: {', '.join(prs)}, {depth}.")
    return Answer(
        f"{own}’s {'chance to win the match' if length else 'lead in points'}",
        tables=[Table((), rows, "What the dice cost, and what the errors cost")],
        notes=[Sentence(note) for note in notes],
        key="course",
    )


def _rarity(chance: float, length: int) -> str:
    if chance > 0.6:
        return f"most {'matches' if length else 'sessions'} are more one-sided than this"
    return f"{one_in(chance, 'match' if length else 'session')} is at least this one-sided"


def _notes(review: MatchReview) -> Iterator[str]:
    """What a match's luck lacks."""
    valued = sum(side.luck.chances for side in review.players if side.luck)
    rolls = sum(side.doubles.chances for side in review.players)
    if rolls and not valued:
        yield "The match has no luck values yet; they come from analysis by GNU Backgammon."
    elif valued < rolls:
        yield f"Luck covers only {valued} of the {rolls} rolls after the openings."
    if valued and review.match_length and review.uses_bots_scale:
        yield "The usual range of luck is from bot matches, as too few of the site's are analysed."
    if review.engine_problem:
        yield review.engine_problem
