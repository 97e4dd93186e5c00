"""Two sides' dice, figure by figure."""

from collections.abc import Iterator, Sequence

from pipeline.answer import Answer, Comparison, Line, Sentence, Weight
from pipeline.formats import number, one_in, signed
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.sides import Dice
from pipeline.stats.answers.streaks import LongestRun


def lines(dice: Dice) -> dict[str, Line]:
    """The figures that had a chance to happen, by their names in `Dice`."""
    found = {}
    for name, label in (
        ("doubles", "Doubles"),
        ("entries", "Entries from the bar"),
        ("shots", "Direct shots rolled"),
        ("race_doubles", "Doubles in races"),
        ("cube_luck", "Good rolls after a take"),
        ("cube_doubles", "Doubles after a take"),
        ("pips", "Pips a roll"),
        ("luck", "Luck"),
        ("openings_won", "Opening rolls won"),
    ):
        figure: Figure | None = getattr(dice, name)
        if figure is None or not figure.chances:
            continue
        values = (figure.observed, figure.expected, figure.usual_low, figure.usual_high)
        if name == "luck":
            observed, expected, low, high = map(signed, values)
            expected = "0"
        elif name == "pips":
            observed, expected, low, high = (f"{value / figure.chances:.2f}" for value in values)
        else:
            observed, expected, low, high = map(number, values)
            observed, expected = f"{observed} of {figure.chances:,}", f"{figure.expected:,.1f}"
        usual, rarity = f"{low} to {high}", one_in(figure.chance, "time")
        found[name] = Line(label, observed, expected, usual, figure.is_usual, rarity)
    if dice.jokers is not None:
        found["jokers"] = Line("Very lucky rolls (jokers)", number(dice.jokers))
        found["anti_jokers"] = Line("Very unlucky rolls", number(dice.anti_jokers))
    return found


def run_line(label: str, run: LongestRun) -> Line:
    usual = f"{run.usual_low} to {run.usual_high}"
    rarity = one_in(run.chance, "time")
    return Line(label, str(run.longest), str(run.usual), usual, run.is_usual, rarity)


def unusual(side: dict[str, Line]) -> list[Line]:
    return [line for line in side.values() if not line.is_usual]


def how_many_unusual(both: Comparison) -> str:
    judged = [line for side in both.sides for line in side.values() if line.usual]
    count = sum(not line.is_usual for line in judged)
    if not count:
        return "None of the figures is unusual."
    return (
        f"{count} of the {len(judged)} figures {'is' if count == 1 else 'are'} unusual. "
        "With fair dice, about one in twenty is."
    )


def dice_part(headline: str, both: Comparison, notes: Sequence[str] = ()) -> Answer:
    return Answer(
        headline,
        [Sentence(how_many_unusual(both))],
        comparison=both,
        notes=[Sentence(note) for note in notes],
        key="dice",
    )


def chief_figures(
    both: Comparison, whose: Sequence[str], asked: Sequence[str], weight: Weight
) -> Iterator[Sentence]:
    """A line for each figure that was `asked` for, and then all the unusual ones of each side.

    No step of `brief` drops an unusual figure.
    """
    for key in asked:
        sides = [
            (who, side[key]) for who, side in zip(whose, both.sides, strict=True) if key in side
        ]
        if sides:
            texts = "; ".join(f"{who} {_against_expected(line)}" for who, line in sides)
            yield Sentence(f"{sides[0][1].label}: {texts}.", weight)
    for who, side in zip(whose, both.sides, strict=True):
        if odd := unusual(side):
            ways = zip(*map(_ever_shorter, odd), strict=True)
            text, *shorter = (f"Unusual for {who}: {'; '.join(each)}." for each in ways)
            yield Sentence(text, Weight.ESSENTIAL, tuple(shorter))


def _ever_shorter(line: Line) -> tuple[str, ...]:
    label = line.label.lower()
    figure = f"{label} {line.observed}"
    expected = f"expected {line.expected}"
    return f"{figure} ({expected}; {line.rarity})", f"{figure} ({expected})", figure, label


def _against_expected(line: Line) -> str:
    return f"{line.observed} (expected {line.expected})"


def depth(plies: Sequence[int], engines: Sequence[str]) -> str:
    """As in "at 0-ply and 2-ply", with the versions if there are several."""
    text = "at " + " and ".join(f"{each}-ply" for each in plies)
    if len(engines) > 1:
        text += f", by a mix of versions whose PRs do not quite compare ({', '.join(engines)})"
    return text
