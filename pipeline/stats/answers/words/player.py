"""The answer to one player, in their own words."""

from collections.abc import Iterator

from pipeline.answer import Answer, Comparison, Sentence, Weight
from pipeline.formats import counted, e_value, number, one_in, uncapitalised
from pipeline.questions import QUESTIONS
from pipeline.result import Worded
from pipeline.stats.answers.player import PlayerReview
from pipeline.stats.answers.players import Summary
from pipeline.stats.answers.words import history, sides
from pipeline.stats.answers.words.ledger import WordedLedgerLine
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Question, Verdict
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.questions import in_brief, site_answer
from pipeline.stats.audit.words.verdict import HEADLINES
from pipeline.stats.audit.words.worded import WordedPlayerTest

_FEW_ROLLS = 2500
_EVEN = 0.39  # A larger chance would read "1 player in 2".
_ALARMS = {
    "problem": "We found a problem with the dice in your matches.",
    "review": "The dice in your matches raised an alarm, which needs review.",
    "acknowledged": "The dice in your matches raised an alarm, which the site has acknowledged.",
    "explained": "The rolls in your matches are uneven, but gaps in the log could explain it.",
}
_SITE_ALARMS = {
    "problem": "the audit found a problem with the site's dice",
    "review": "the audit of the site's dice needs review",
}
_ACKNOWLEDGED = "the site has acknowledged a finding, which the audit lists"
_CHIEF_FIGURES = ("doubles", "entries", "shots")
_FIGURES_BY_QUESTION: dict[str, tuple[str, ...]] = {
    "doubles": ("doubles",),
    "runs": ("longest_doubles",),
    "entry": ("entries", "longest_dances"),
    "shots": ("shots",),
    "races": ("race_doubles",),
    "cube": ("cube_luck", "cube_doubles"),
    "foresight": ("cube_luck",),
    "numbers": ("pips",),
    "openings": ("openings_won",),
}
"""A player's own figures that bear on each of the audit's questions. Luck answers the others."""


class WordedPlayerReview(PlayerReview, Worded):
    test: WordedPlayerTest | None
    ledger: WordedLedgerLine | None


def player_answer(
    review: PlayerReview, notice: str | None = None, question: Question | None = None
) -> Answer:
    """`notice` is the admin's. With a `question`, the answer is to that one."""
    both = _both_sides(review)
    headline = dice_answer(review.test, review.site_verdict, review.site_has_faults)
    sentences = list(alarm_details(review.test))
    asked: tuple[str, ...] = _CHIEF_FIGURES
    weight = Weight.EXTRA
    if question:
        asked, weight = _FIGURES_BY_QUESTION.get(question.name, ("luck",)), Weight.ESSENTIAL
        sentences = [_across_the_site(question), Sentence(headline, Weight.ESSENTIAL), *sentences]
        headline = QUESTIONS[question.name]
    return Answer(
        headline,
        [*sentences, _luck(review, asked if question else None), *_what_was_checked(review)],
        figures=list(sides.chief_figures(both, ("you", "your opponents"), asked, weight)),
        notes=[
            Sentence(sides.how_many_unusual(both), Weight.EXTRA, is_in_a_part=True),
            Sentence(
                f"The whole site: {HEADLINES[review.site_verdict].lower()}.",
                Weight.ESSENTIAL,
                key="site",
            ),
            *faults.sites_notice(notice),
            *_similar_names(review),
            *_for_the_admin(review),
        ],
        parts=[
            sides.dice_part("Your dice and your opponents’", both),
            history.luck_part(review),
            history.skill_part(review.history.results),
            *history.pr_part(review),
            history.matches_part(review),
        ],
        tone=_tone(review),
    )


def _both_sides(review: PlayerReview) -> Comparison:
    own, theirs = sides.lines(review.own), sides.lines(review.opponents)
    for side, doubles, dances in (
        (own, review.longest_doubles, review.longest_dances),
        (theirs, review.opponents_longest_doubles, review.opponents_longest_dances),
    ):
        if "doubles" in side:
            side["longest_doubles"] = sides.run_line("Most doubles in a row", doubles)
        if "entries" in side:
            side["longest_dances"] = sides.run_line("Most dances in a row", dances)
    return Comparison(("You", "Your opponents"), (own, theirs))


def _tone(review: PlayerReview) -> str:
    test = review.test
    if test and test.status != "ok":
        return test.status
    return (
        review.site_verdict if (test and test.rolls) or review.site_verdict != "consistent" else ""
    )


def _across_the_site(question: Question) -> Sentence:
    text = f"Across the site: {site_answer(question)}"
    return Sentence(
        text, Weight.ESSENTIAL, (text, f"Across the site: {in_brief(question).lower()}")
    )


def dice_answer(test: PlayerTest | None, site: Verdict, has_faults: bool = False) -> str:
    """One sentence on the player's two tests. It hides no alarm, the site's included."""
    if test and test.status in _ALARMS:
        if test.faded:
            return "The dice in your matches raised an alarm that has faded, but stays on record."
        return _ALARMS[test.status]
    elsewhere = _SITE_ALARMS.get(site, _ACKNOWLEDGED if has_faults else None)
    but = f", but {elsewhere}" if elsewhere else ""
    if test is None or not test.rolls:
        return f"The audit has no test of your own rolls{but}."
    if but:
        return f"Your own matches raised no alarm{but}."
    if test.rolls < _FEW_ROLLS:
        return f"Your dice have been normal, as far as {counted(test.rolls, 'roll')} can show."
    return "Your dice have been normal."


def alarm_details(test: PlayerTest | None) -> Iterator[Sentence]:
    """What alarmed and by how much, and why that does not convict."""
    if test is None or not test.alarm:
        return
    for place, fault in enumerate(test.faults):
        weight = Weight.MAIN if place else Weight.ESSENTIAL
        yield Sentence(f"Your {uncapitalised(faults.what(fault))}", weight)
    if reservation := faults.reservation(test).strip():
        yield Sentence(reservation)


def _luck(review: PlayerReview, asked: tuple[str, ...] | None) -> Sentence:
    """Where luck in points and in wins point opposite ways, neither is said without the other."""
    line, wins = review.ledger, review.history.results.luck
    text = _net_luck(review)
    if line and line.chance <= _EVEN and line.net_luck * round(wins, 1) < 0:
        text += (
            " That ignores the cube, the score and the opening rolls. With them, in your finished "
            f"matches, the dice {'cost' if wins < 0 else 'gave'} you about {abs(wins):,.1f} wins."
        )
    if "luck" in (asked or ()) or (line and line.chance < 0.025):
        return Sentence(text, Weight.ESSENTIAL)
    return Sentence(text, Weight.MAIN if asked is None else Weight.DETAIL)


def _net_luck(review: PlayerReview) -> str:
    """One sentence on net luck, with the matches that it covers."""
    line = review.ledger
    if line is None:
        if review.is_shared:
            return "Many people share this name, so its luck is not added up."
        return "Your luck has not been added up, since that takes analysed match play."
    over = f"Over {counted(line.matches, 'analysed match')}"
    others = "opponent" if line.matches == 1 else "opponents"
    if line.chance > _EVEN:
        return f"{over} you were about as lucky as your {others}."
    degree = "a little " if line.chance > 0.15 else "much " if line.chance < 0.025 else ""
    way = "unluckier" if line.net_luck < 0 else "luckier"
    return (
        f"{over} you were {degree}{way} than your {others}, as {one_in(line.chance, 'player')} is."
    )


def _what_was_checked(review: PlayerReview) -> Iterator[Sentence]:
    is_narrowed = review.matches < review.total_matches
    opening = f"We checked your {'last ' * is_narrowed}"
    text, short = f"{opening}{_record(review)}.", f"{opening}{counted(review.matches, 'match')}."
    yield Sentence(text, Weight.ESSENTIAL, (text, short), key="record")
    if is_narrowed:
        every = counted(review.total_matches, "match")
        yield Sentence(f"The test of your dice covers all your {every}.", Weight.USEFUL)


def _record(summary: Summary) -> str:
    """As in "12 matches (7 won, 5 lost) and 2 money sessions (9 games won, 4 lost)"."""
    parts = []
    if matches := summary.matches - summary.sessions:
        open_ended = matches - summary.won - summary.lost
        rest = f", {open_ended:,} unfinished" if open_ended > 0 else ""
        parts.append(
            f"{counted(matches, 'match')} ({summary.won:,} won, {summary.lost:,} lost{rest})"
        )
    if summary.sessions:
        parts.append(
            f"{counted(summary.sessions, 'money session')} "
            f"({counted(summary.money_games_won, 'game')} won, {summary.money_games_lost:,} lost)"
        )
    return " and ".join(parts)


def _similar_names(review: PlayerReview) -> Iterator[Sentence]:
    if names := review.similar_names:
        yield Sentence(
            f"Matches played as {' or '.join(names[:3])} are counted apart.", Weight.ESSENTIAL
        )
        yield Sentence(
            "If that is the same person, list the spellings in players.aliases.", Weight.ADMIN
        )


def _for_the_admin(review: PlayerReview) -> Iterator[Sentence]:
    test = review.test
    if test:
        text = (
            f"The evidence against all {counted(test.rolls, 'own roll')} after the openings, and "
            f"against the opponents' rolls, is {e_value(test.log_e)} and "
            f"{e_value(test.opponents.log_e)}; an alarm takes {number(test.threshold)} and "
            f"{number(test.opponents.threshold)}."
        )
    elif review.is_shared:
        text = "Many people share this name, so its rolls count for the site only."
    else:
        text = "This player has no match since audit.start."
    yield Sentence(text, Weight.ADMIN)
    if review.site_has_faults:
        yield Sentence("`pipeline audit` lists the site's findings.", Weight.ADMIN)
