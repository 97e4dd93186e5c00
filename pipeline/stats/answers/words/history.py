"""The parts of a player's answer that follow their matches over time."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import UNKNOWN, counted, number, remainder, signed
from pipeline.stats.answers.history import LuckAndSkill
from pipeline.stats.answers.player import PlayerReview, RecentMatch
from pipeline.stats.answers.words.sides import depth

UNEXPLAINED = "Unexplained: resignations, the engine’s slips"


def luck_part(review: PlayerReview) -> Answer:
    line, scale, headline = review.ledger, review.scale, "Your luck over time"
    if line is None:
        why = "A shared name has none." if review.is_shared else "It needs analysed match play."
        return Answer(headline, [Sentence(why)], key="luck")
    rough = f" That rests on only {counted(scale.matches, 'match')}, so it is rough."
    figure = (
        f"Your luck minus your opponents' is {signed(line.net_luck, 1)}, where "
        f"±{line.typical_error:.1f} is typical.{rough * scale.is_rough}"
    )
    note = (
        f"It covers {counted(line.matches, 'analysed match')}"
        f"{', and no money play' if review.sessions else ''}. It describes the past and is no "
        "verdict: someone has to be the unluckiest."
    )
    return Answer(headline, [Sentence(figure)], notes=[Sentence(note)], key="luck")


def skill_part(results: LuckAndSkill) -> Answer:
    headline = "Luck or skill?"
    if not results.matches:
        why = "Splitting your results into luck and skill needs a finished, analysed match."
        return Answer(headline, [Sentence(why)], key="skill")
    rows = [
        (f"Half of {counted(results.matches, 'match')}", number(results.matches / 2, 1)),
        ("Luck: your dice against theirs", signed(results.luck, 1)),
        ("Skill: their errors against yours", signed(results.skill, 1)),
        (UNEXPLAINED, remainder(results.result, (results.luck, results.skill), 1)),
        ("Matches won", number(results.won)),
    ]
    return Answer(
        headline, [Sentence(_luck_and_skill(results))], tables=[Table((), rows)], key="skill"
    )


def _luck_and_skill(results: LuckAndSkill) -> str:
    """What the dice and the play each did to the player's results."""

    def worth(value: float) -> str:
        return f"{'gave' if value >= 0 else 'cost'} you about {abs(value):,.1f}"

    return (
        f"You won {results.won:,} of {counted(results.matches, 'finished, analysed match')}. "
        f"The dice {worth(results.luck)} wins, and playing "
        f"{'better' if results.skill >= 0 else 'worse'} than your opponents {worth(results.skill)}."
    )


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
    headings = ("Match", "Date", "Opponent", "Length", "Result", "PR", "Plies", "Luck")
    rows = [
        (
            match.match_id,
            str(match.started_at.date()) if match.started_at else UNKNOWN,
            match.opponent,
            str(match.match_length or "money"),
            result(match),
            number(match.pr, 1),
            number(match.plies),
            signed(match.luck),
        )
        for match in review.recent
    ]
    return Answer(
        "Your matches",
        tables=[Table(headings, rows, left=(0, 1, 2, 4), weight=Weight.ADMIN)],
        notes=[Sentence("The luck of a match includes its opening rolls.", Weight.ADMIN)],
        key="matches",
    )


def result(match: RecentMatch) -> str:
    """As in "Won 5–3"."""
    outcome = {True: "Won", False: "Lost", None: "Unfinished"}[match.won]
    return f"{outcome if match.match_length else 'Money'} {match.score}–{match.opponent_score}"
