"""The three complaints that only a player's own matches can answer. Each makes a part of a page."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from pipeline.answer import Answer, Sentence, Weight
from pipeline.formats import counted, number, one_in, percent
from pipeline.questions import OWN_QUESTIONS
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.losing import LosingRuns
from pipeline.stats.answers.player import Description
from pipeline.stats.answers.sides import Dice
from pipeline.stats.answers.words.crowd import among_players

_RARE = 0.025
_LONG_RUN = 5
_Words = Callable[[Description, int | None], Iterator[Sentence]]


def complaint(name: str, player: Description, players: int | None) -> Answer:
    """`name` is one of the `OWN_QUESTIONS`. `players` is for `among_players`."""
    return Answer(OWN_QUESTIONS[name], list(_ANSWERS[name](player, players)), key=name)


def complaint_part(name: str, player: Description, players: int | None) -> Answer:
    """Unasked, it must not tell a winner that they keep losing."""
    answer = complaint(name, player, players)
    return replace(answer, headline="Your losing runs") if name == "losing" else answer


def _losing(player: Description, players: int | None) -> Iterator[Sentence]:
    runs = player.losing
    if runs is None:
        yield Sentence("No match of yours has both a date and a result.", Weight.ESSENTIAL)
        return
    played = counted(runs.played, "money game" if runs.unit == "game" else "match")
    chance = runs.chance
    if not runs.longest:
        yield Sentence(f"You have no losing run in {played}.", Weight.ESSENTIAL)
    elif runs.played == 1:
        yield Sentence(f"You have lost {played}, which is no run yet.", Weight.ESSENTIAL)
    elif not runs.won:
        yield Sentence(f"You have lost all {played}.", Weight.ESSENTIAL)
        if players is not None:  # Picked matches are no start, and an alarm speaks for itself.
            chance = 0.5**runs.longest
            text = f"Even of players who win half the time, {_share(chance)} start that way."
            yield Sentence(text, Weight.ESSENTIAL)
    else:
        now = f"your current one is {runs.current:,}" if runs.current else "you won your latest"
        if runs.current == runs.longest:
            now = "that is your current one"
        text = f"Your longest losing run in {played} is {runs.longest:,}, and {now}."
        yield Sentence(text, Weight.ESSENTIAL)
        yield Sentence(_how_common(runs), Weight.ESSENTIAL)
    if chance < _RARE:
        yield from among_players(chance, players)
    if 1 < runs.current < runs.longest:
        share = _share(runs.current_chance)
        yield Sentence(f"At any one time, {share} have lost their last {runs.current:,}.")
    if runs.unit == "match" and (undated := player.won + player.lost - runs.played):
        yield Sentence(f"That leaves out {counted(undated, 'match')} without a date.")
    if not runs.is_order_known and 0 < runs.won < runs.played:
        yield Sentence("Some of your matches give only the day, so their order is not certain.")


def _how_common(runs: LosingRuns) -> str:
    rate = f"{runs.won:,} in {runs.played:,}"
    return f"Of players who win {rate}, as you do, {_share(runs.chance)} meet a run that long."


def _share(chance: float) -> str:
    """Of some players."""
    if chance > 0.99:
        return "nearly all"
    if chance < 0.1:
        return one_in(chance, "player").replace(" player", "")
    return f"about {percent(chance, 0)}"


def long_losing_run(player: Description) -> Iterator[Sentence]:
    """For an answer to no question in particular, if the run is long enough to have been felt."""
    runs = player.losing
    if runs and runs.longest >= _LONG_RUN and runs.won:
        text = (
            f"You lost {runs.longest:,} in a row, as {_share(runs.chance)} of players with your "
            "rate of winning do."
        )
        yield Sentence(text, Weight.USEFUL, is_in_a_part=True)


def _leads(player: Description, players: int | None) -> Iterator[Sentence]:
    own, theirs = player.leads.own, player.leads.opponents
    if not player.decisions:
        yield Sentence("Leads are counted once a match of yours is analysed.", Weight.ESSENTIAL)
        return
    if own:
        yield Sentence(f"You were 75% or better to win in {_converted(own)}", Weight.ESSENTIAL)
    else:
        yield Sentence("You were 75% or better to win in no analysed game.", Weight.ESSENTIAL)
    if theirs:
        yield Sentence(f"Your opponents were 75% or better in {_converted(theirs)}")
    if odd := [each for each in (own, theirs) if each and not each.is_usual]:
        text = "Errors lose leads as dice do"
        if (causes := player.wins or player.points) and round(causes.errors, 1):
            text += f", and yours cost {'more' if causes.errors < 0 else 'less'} than theirs"
        yield Sentence(f"{text}.", Weight.ESSENTIAL)
        if not causes or abs(causes.errors) < abs(causes.dice):
            yield from among_players(min(each.chance for each in odd), players)
    if own or theirs:
        text = (
            "What is due adds up the engine’s chances at the moment of reaching 75%, and allows "
            "for games cut short by a pass or a resignation."
        )
        if player.leads.site_rate:
            text += (
                " Those chances are estimates, so they are fitted to how leads end on the whole "
                "site: this compares you with its other players."
            )
        yield Sentence(text, Weight.DETAIL)


def _converted(leads: Figure) -> str:
    return (
        f"{counted(leads.chances, 'game')}, and won {number(leads.observed)} of them where "
        f"{number(leads.expected, 1)} were due. {_against_usual(leads)}"
    )


def _against_usual(figure: Figure) -> str:
    usual = f"{number(figure.usual_low)} to {number(figure.usual_high)}"
    if figure.is_usual:
        return f"That is within the usual {usual}."
    way = "fewer" if figure.observed < figure.expected else "more"
    return f"That is {way} than the usual {usual}."


def _jokers(player: Description, players: int | None) -> Iterator[Sentence]:
    if player.own.luck is None and player.opponents.luck is None:
        yield Sentence("Jokers are counted once a match of yours is analysed.", Weight.ESSENTIAL)
        return
    own, theirs = player.jokers.own, player.jokers.opponents
    yield from _sides_jokers("Your opponents", player.opponents, theirs.jokers)
    yield from _sides_jokers("You", player.own, own.jokers)
    figures = [each for each in (theirs.jokers, own.jokers) if each]
    if not figures:
        yield Sentence("Too few of the site’s matches are analysed to say what is usual.")
    if odd := [each.chance for each in figures if not each.is_usual]:
        yield from among_players(min(odd), players)
    yield Sentence(
        "A joker is a roll far better than the average one in that position. Some positions hold "
        "more of them than others, so they are set against the site’s own rate and spread.",
        Weight.EXTRA,
    )


def _sides_jokers(who: str, dice: Dice, figure: Figure | None) -> Iterator[Sentence]:
    if dice.luck is None or dice.jokers is None:
        return
    text = f"{who} rolled {counted(dice.jokers, 'joker')} in {counted(dice.luck.chances, 'roll')}"
    if figure:
        text += f", where the site’s rate gives {number(figure.expected, 1)}. "
    yield Sentence(text + (_against_usual(figure) if figure else "."), Weight.ESSENTIAL)


_ANSWERS: dict[str, _Words] = {"losing": _losing, "leads": _leads, "jokers": _jokers}
