"""The answer to one player, in their own words: the result, its causes, and then the dice."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.answer import Answer, Comparison, Sentence, Weight
from pipeline.formats import counted, e_value, number, uncapitalised
from pipeline.questions import OWN_QUESTIONS, QUESTIONS
from pipeline.result import Worded
from pipeline.stats.answers.player import Description, PlayerReview
from pipeline.stats.answers.players import Summary
from pipeline.stats.answers.words import causes, history, selection, sides
from pipeline.stats.answers.words.complaints import complaint, complaint_part, long_losing_run
from pipeline.stats.answers.words.crowd import among_players
from pipeline.stats.answers.words.ledger import WordedLedgerLine
from pipeline.stats.answers.words.own_dice import dice_sentences, with_sites_alarm
from pipeline.stats.audit.results import Question
from pipeline.stats.audit.words import faults
from pipeline.stats.audit.words.questions import site_answer
from pipeline.stats.audit.words.worded import WordedPlayerTest

_WHOSE = ("you", "your opponents")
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
    review: PlayerReview, notice: str | None = None, about: Question | str | None = None
) -> Answer:
    """`notice` is the admin's. `about` is a question of the audit's, or in `OWN_QUESTIONS`."""
    both, players = _both_sides(review), _players(review)
    if about is None:
        lead = _in_general(review, both)
    elif isinstance(about, str):
        lead = _about_own(review, about)
    else:
        lead = _about_site(review, both, about)
    crowd = [] if isinstance(about, str) else list(_rarest(both, players))
    dice = sides.dice_part("Your dice and your opponents’", both)
    return replace(
        lead,
        notes=[
            *(replace(each, is_in_a_part=True) for each in crowd),
            *([selection.only_describes(review)] if review.selection else []),
            *faults.sites_notice(notice),
            *_similar_names(review),
            *_for_the_admin(review),
        ],
        parts=[
            *selection.side_by_side(review),
            *causes.causes_part(review),
            replace(dice, sentences=[*dice.sentences, *_rarest(both, players)]),
            *(complaint_part(name, review, players) for name in OWN_QUESTIONS if name != about),
            *causes.luck_part(review),
            *history.pr_part(review),
            history.matches_part(review),
        ],
        tone=_tone(review),
    )


def worded_complaint(review: PlayerReview, name: str) -> dict[str, str]:
    """One of the `OWN_QUESTIONS` with its answer, for the JSON."""
    asked = complaint(name, review, _players(review))
    return {"name": name, "text": asked.headline, "answer": " ".join(map(str, asked.sentences))}


def _players(review: PlayerReview) -> int | None:
    """How many to set an unusual figure against. None where it must not be put down to chance."""
    if review.selection or _has_alarm(review) or review.site_verdict == "problem":
        return None
    return review.site_players or None


def _has_alarm(review: PlayerReview) -> bool:
    return bool(review.test and review.test.alarm)


def _result(review: PlayerReview) -> str:
    if review.selection:
        return selection.selected_result(review, review.selection)
    return causes.result(review)


def _result_and_why(review: PlayerReview, weight: Weight) -> Iterator[Sentence]:
    yield Sentence(_result(review), weight)
    yield from causes.why(review, _players(review), weight)
    if others := review.other_matches:
        yield selection.others_result(others, weight)
        if others.wins or others.points:
            yield from causes.why(others, None, min(weight, Weight.MAIN))


def _with_the_dice(review: PlayerReview, sentences: list[Sentence]) -> list[Sentence]:
    """An alarm in their own matches goes before them, and any other word on the dice after."""
    dice = dice_sentences(review.standing)
    return dice + sentences if _has_alarm(review) else sentences + dice


def _in_general(review: PlayerReview, both: Comparison) -> Answer:
    story = [*_result_and_why(review, Weight.ESSENTIAL), *_all_played(review)]
    if not review.selection:
        story += long_losing_run(review)
    first, *sentences = _with_the_dice(review, story)
    figures = [
        *causes.added_up(review),
        *sides.asked_figures(both, _WHOSE, ("doubles",), Weight.USEFUL),
        *sides.chief_figures(both, _WHOSE, ("entries", "shots"), Weight.EXTRA),
    ]
    headline = str(first) if _has_alarm(review) else with_sites_alarm(str(first), review.standing)
    return Answer(headline, sentences, figures)


def _about_own(review: PlayerReview, name: str) -> Answer:
    asked = complaint(name, review, _players(review))
    result, *why = _result_and_why(review, Weight.ESSENTIAL if name == "losing" else Weight.USEFUL)
    if review.selection:
        result = replace(result, weight=Weight.ESSENTIAL)
    if name == "losing":
        story = [result, *why, *asked.sentences]
    else:
        story = [result, *asked.sentences] if review.selection else [*asked.sentences, result, *why]
    figures = []
    if review.other_matches:
        figures = [_in_the_others(complaint(name, review.other_matches, None).sentences[0])]
    return Answer(asked.headline, _with_the_dice(review, story), figures, key=name)


def _about_site(review: PlayerReview, both: Comparison, question: Question) -> Answer:
    asked = _FIGURES_BY_QUESTION.get(question.name, ())
    dice = dice_sentences(review.standing)
    result, *why = _result_and_why(review, Weight.EXTRA if asked else Weight.ESSENTIAL)
    if review.selection:
        result = replace(result, weight=Weight.ESSENTIAL)
    figures = list(sides.chief_figures(both, _WHOSE, asked, Weight.ESSENTIAL))
    if review.other_matches:
        others = sides.asked_figures(_both_sides(review.other_matches), _WHOSE, asked, Weight.MAIN)
        figures += map(_in_the_others, others)
    said = site_answer(question)
    ways = (said.text, *said.shorter)
    text, *shorter = (f"Across the site: {uncapitalised(each)}" for each in ways)
    site = Sentence(text, Weight.ESSENTIAL, tuple(shorter))
    return Answer(QUESTIONS[question.name], [site, *dice, result, *why], figures)


def _in_the_others(sentence: Sentence) -> Sentence:
    return Sentence(f"In your other matches, {uncapitalised(sentence.text)}", Weight.ESSENTIAL)


def _both_sides(player: Description) -> Comparison:
    """Without luck in points: the answer gives it in wins."""
    own, theirs = sides.lines(player.own), sides.lines(player.opponents)
    for side, jokers, doubles, dances in (
        (own, player.jokers.own, player.longest_doubles, player.longest_dances),
        (
            theirs,
            player.jokers.opponents,
            player.opponents_longest_doubles,
            player.opponents_longest_dances,
        ),
    ):
        side.pop("luck", None)
        for name, figure in jokers:
            if figure:
                side[name] = sides.count_line(side[name].label, figure)
        if "doubles" in side:
            side["longest_doubles"] = sides.run_line("Most doubles in a row", doubles)
        if "entries" in side:
            side["longest_dances"] = sides.run_line("Most dances in a row", dances)
    return Comparison(("You", "Your opponents"), (own, theirs))


def _rarest(both: Comparison, players: int | None) -> Iterator[Sentence]:
    if odd := [line for side in sides.unusual(both) for line in side]:
        what = "the rarest of these" if odd[1:] else "such a figure"
        yield from among_players(min(line.chance for line in odd), players, what=what)


def _tone(review: PlayerReview) -> str:
    """Green is for dice that could have shown a fault and did not, on a site without one."""
    if review.own_dice not in ("normal", "too early", "not tested"):
        return review.own_dice
    if review.site_verdict != "consistent":
        return review.site_verdict
    if review.site_has_faults:
        return "acknowledged"
    return "consistent" if review.own_dice == "normal" else "insufficient"


def _all_played(player: Summary) -> Iterator[Sentence]:
    """The matches that the result leaves out."""
    finished, parts = player.won + player.lost, []
    unfinished = player.matches - player.sessions - finished
    if 0 < unfinished < player.matches:
        parts.append(counted(unfinished, "unfinished match"))
    if player.sessions and finished:
        parts.append(
            f"{counted(player.sessions, 'money session')} "
            f"({counted(player.money_games_won, 'game')} won, {player.money_games_lost:,} lost)"
        )
    if parts:
        yield Sentence(f"You also played {' and '.join(parts)}.", Weight.USEFUL)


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
        text = "The audit leaves out all their matches, as simulated or before audit.start."
    yield Sentence(text, Weight.ADMIN)
    if review.site_has_faults:
        yield Sentence("`pipeline audit` lists the site's findings.", Weight.ADMIN)
