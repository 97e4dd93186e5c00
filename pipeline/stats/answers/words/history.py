"""The parts of a player's answer that follow their matches over time."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import UNKNOWN, counted, number, signed
from pipeline.stats.answers.player import PlayerReview, RecentMatch
from pipeline.stats.answers.words.sides import depth

_DICE = "“Dice” is your luck minus theirs, in wins or, for money, in points."


def pr_part(review: PlayerReview) -> Iterator[Answer]:
    if review.pr is not None:
        text = (
            f"Your PR is {number(review.pr, 1)} over {counted(review.decisions, 'decision')}. "
            "It measures errors, so lower is better."
        )
        how = f"It was worked out {depth(review.plies, review.engines)}."
        yield Answer("Your PR over time", [Sentence(text)], notes=[Sentence(how)], key="pr")


def matches_part(review: PlayerReview) -> Answer:
    """Its table names every opponent, so a page lists the matches itself."""
    headings = ("Match", "Date", "Opponent", "Length", "Result", "PR", "Plies", "Dice")
    rows = [
        (
            match.match_id,
            str(match.started_at.date()) if match.started_at else UNKNOWN,
            match.opponent,
            str(match.match_length or "money"),
            result(match),
            number(match.pr, 1),
            number(match.plies),
            signed(match.dice),
        )
        for match in review.recent
    ]
    return Answer(
        "Your matches",
        tables=[Table(headings, rows, left=(0, 1, 2, 4), weight=Weight.ADMIN)],
        notes=[Sentence(_DICE)] * any(match.dice is not None for match in review.recent),
        key="matches",
    )


def result(match: RecentMatch) -> str:
    """As in "Won 5–3"."""
    outcome = {True: "Won", False: "Lost", None: "Unfinished"}[match.won]
    return f"{outcome if match.match_length else 'Money'} {match.score}–{match.opponent_score}"
