"""Why a match went as it did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import computed_field

from pipeline.answer import Answer, Comparison, Sentence, Weight
from pipeline.formats import long_date, one_in
from pipeline.result import Worded
from pipeline.seeds.words import WordedVerification, seed_answer
from pipeline.stats.answers.match import MatchReview
from pipeline.stats.answers.words import sides, story, turns
from pipeline.stats.audit.words import faults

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
    length = review.match_length
    first, second = map(sides.lines, review.players)
    both = Comparison(names, (first, second))
    seeded = [seed_answer(review.seed_check)] if review.seed_check else []
    sentences = [
        Sentence(_result(review, names) + _late_start(review), Weight.DETAIL, key="result")
    ]
    sentences += story.sentences(review, names)
    if review.chance is not None:
        text = f"As for the dice, {_rarity(review.chance, length)}."
        sentences.append(Sentence(text, Weight.MAIN if seeded else Weight.ESSENTIAL))
    return Answer(
        story.headline(review, names),
        sentences,
        figures=[
            *sides.chief_figures(both, names, ("doubles", "entries"), Weight.EXTRA),
            *turns.chief_moments(review, names),
        ],
        notes=[*_on_the_dice(seeded), *faults.sites_notice(notice), _identity(review)],
        parts=[
            *seeded,
            *story.sum_part(review, names),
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


def _late_start(review: MatchReview) -> str:
    """The leader's points first."""
    low, high = sorted(review.start_score)
    return f" The log begins at {high}–{low}." if high else ""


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


def _rarity(chance: float, length: int) -> str:
    if chance > 0.6:
        return f"most {'matches' if length else 'sessions'} are more one-sided than this"
    return f"{one_in(chance, 'match' if length else 'session')} is at least this one-sided"


def _luck_points_the_other_way(review: MatchReview) -> bool:
    if review.story is None or review.net_luck is None:
        return False
    return review.net_luck.observed * (1 - 2 * review.story.seat) * review.story.dice < 0


def _notes(review: MatchReview) -> Iterator[str]:
    """What a match's luck lacks, or seems to contradict."""
    valued = sum(side.luck.chances for side in review.players if side.luck)
    rolls = sum(side.doubles.chances for side in review.players)
    if rolls and not valued:
        yield "The match has no luck values yet; they come from analysis by GNU Backgammon."
    elif valued < rolls:
        yield f"Luck covers only {valued} of the {rolls} rolls after the openings."
    if _luck_points_the_other_way(review):
        yield (
            "Luck here weighs all rolls alike. Weighed by what was at stake, which is what "
            "decides a result, the other player had more of it."
        )
    if valued and review.match_length and review.uses_bots_scale:
        yield "The usual range of luck is from bot matches, as too few of the site's are analysed."
    if review.engine_problem:
        yield review.engine_problem
