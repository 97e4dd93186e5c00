"""The answer to one player in their own words, the same on their page and in a reply."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pipeline.words import audit_faults
from pipeline.words.formats import counted, one_in, signed

if TYPE_CHECKING:
    from pipeline.stats.audit.results import PlayerTest, Verdict
    from pipeline.stats.history import LuckAndSkill
    from pipeline.stats.player import PlayerReview
    from pipeline.stats.players import Summary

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
STATES = {
    "ok": "no alarm.",
    "problem": "a problem was found.",
    "review": "a test needs review.",
    "acknowledged": "an alarm that the site has acknowledged.",
    "explained": "uneven, but gaps in the log could explain it.",
    "not run": "not tested.",
}
"""The audit's answer to a question, where a reply has no room for more."""
FIGURES_BY_QUESTION = {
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


def alarm_details(test: PlayerTest | None) -> list[str]:
    """What alarmed and by how much, and why that does not convict."""
    if test is None or not test.alarm:
        return []
    faults = (audit_faults.what(fault) for fault in test.faults)
    details = [f"Your {fault[:1].lower()}{fault[1:]}" for fault in faults]
    return [*details, *filter(None, [audit_faults.doubt(test).strip()])]


def luck_answer(review: PlayerReview) -> str:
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


def weighed_luck(review: PlayerReview, results: LuckAndSkill) -> str | None:
    """Where `luck_answer` and `luck_and_skill` point opposite ways, why both are true."""
    line = review.ledger
    if line is None or line.chance > _EVEN or line.net_luck * round(results.luck, 1) >= 0:
        return None
    return (
        "That ignores the cube, the score and the opening rolls. With them, in your finished "
        f"matches, the dice {'cost' if results.luck < 0 else 'gave'} you about "
        f"{abs(results.luck):,.1f} wins."
    )


def record(summary: Summary) -> str:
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


def luck_and_skill(results: LuckAndSkill) -> str:
    """What the dice and the play each did to the player's results."""

    def worth(value: float) -> str:
        return f"{'gave' if value >= 0 else 'cost'} you about {abs(value):,.1f}"

    return (
        f"You won {results.won:,} of {counted(results.matches, 'finished, analysed match')}. "
        f"The dice {worth(results.luck)} wins, and playing "
        f"{'better' if results.skill >= 0 else 'worse'} than your opponents {worth(results.skill)}."
    )


def net_luck(review: PlayerReview) -> str:
    """The figure behind `luck_answer`."""
    line = review.ledger
    assert line is not None
    rough = f" That rests on only {counted(review.scale.matches, 'match')}, so it is rough."
    return (
        f"Your luck minus your opponents' is {signed(line.net_luck, 1)}, where "
        f"±{line.typical_error:.1f} is typical.{rough if review.scale.is_rough else ''}"
    )
