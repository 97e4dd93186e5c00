"""A test's figure in a player's words: what it counts, what it came to, and what could hide."""

import math

from pipeline.formats import counted, interval, number, percent, rate, signed
from pipeline.stats.audit import outcomes
from pipeline.stats.audit.evidence import Estimate, Fault, SiteTest, Unit

_SUBJECTS = {
    "entry": "Entries from the bar",
    "shots": "Rolls that hit a direct shot",
    **{f"face-{face}": f"The number {face}" for face in range(1, 7)},
    "repeats": "The same roll twice running",
    "opening-repeated": "A second roll that repeats the opening",
    "rolls": "The roll",
    "openings": "The opening roll",
    "roll-after-roll": "The roll",
    "opening-group": "First moves for the listed accounts",
    "opening-trailing": "First moves for the trailer",
    "opening-lower-rated": "First moves for the lower rated",
    "opening-newcomer": "First moves for a newcomer",
    "opening-after-loss": "First moves for the last game's loser",
    "opener-repeats": "First moves for whoever started the game before",
    "openings-won": "First moves",
    "after-double": "A good roll for the doubler just after a take",
    "after-group-double": "A good roll for a listed account just after its double was taken",
}
"""By measure, where its title cannot stand before "came too often"."""


def title(of: Fault | SiteTest) -> str:
    """What the figures are of."""
    return " ".join(filter(None, (_SUBJECTS.get(of.about.name, of.about.title), of.cell)))


def figure(test: SiteTest, qualifier: str = "") -> str:
    return f"{title(test)}{qualifier}: {size(test, test)}."


def size(of: Fault | SiteTest, found: Estimate) -> str:
    """As in "24.1% of 9,100 rolls, where fair is 16.7%"."""
    seen, fair, rolls = found.rate or 0, found.expected_rate or 0, counted(found.chances, "roll")
    if found.unit == "share":
        places = 1 if abs(seen - fair) >= 0.01 else 2
        chances = rolls
        if of.about.family in ("who opens", "opening rolls"):
            chances = counted(found.chances, "game")
        elif of.about.name.startswith("face-"):
            chances = f"{number(found.chances)} dice"
        return f"{percent(seen, places)} of {chances}, where fair is {percent(fair, places)}"
    if found.unit == "pips" and fair:
        return f"{number(seen, 2)} pips a roll over {rolls}, where fair is {number(fair, 2)}"
    if found.unit == "pips":
        return f"{signed(seen)} pips a roll over {rolls}, where fair is 0"
    return f"{100 * seen:+z,.1f} points in every 100 rolls, over {rolls}, where fair is 0"


def bias(amount: float, unit: Unit) -> str:
    """Rounded up, since it is a bound.

    >>> bias(0.00781, "share"), bias(0.03, "share"), bias(0.005, "luck")
    ('0.79 percentage points', '3 percentage points', '0.5 points in every 100 rolls')
    """
    value = amount if unit == "pips" else 100 * amount
    scale = 100 if value < 2 else 10
    shown = math.ceil(round(value * scale, 6)) / scale
    units = {
        "share": "percentage point{}",
        "pips": "pip{} a roll",
        "luck": "point{} in every 100 rolls",
    }
    return f"{shown:,g} {units[unit].format('s' * (shown != 1))}"


def widths() -> str:
    """How near to fair a range must lie for "no sign", for each kind of figure."""
    return (
        "An answer is “no sign” only if its figure’s 99% range lies this near to fair: "
        f"{bias(outcomes.MARGIN, 'share')} for a share of all rolls, such as doubles; "
        f"{bias(outcomes.SHARE_OF_SOME_ROLLS, 'share')} for the rolls of one situation, such as "
        f"entering; {bias(outcomes.SHARE_OF_GAMES, 'share')} for what happens once a game; "
        f"{bias(outcomes.A_ROLL['pips'], 'pips')}; "
        f"and for luck {bias(outcomes.A_ROLL['luck'], 'luck')}."
    )


def estimate_aloud(estimate: Estimate) -> str:
    """An estimate for a screen reader."""
    seen, fair = (rate(each, estimate.unit) for each in (estimate.rate, estimate.expected_rate))
    if estimate.low is None:
        return f"{seen} against a fair {fair}"
    return (
        f"{seen} against a fair {fair}, band {interval(estimate.low, estimate.high, estimate.unit)}"
    )
