"""Two sides' dice, figure by figure."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pipeline.answer import Answer, Comparison, Line, Sentence, Weight
from pipeline.formats import number, one_in, signed
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.sides import Dice
from pipeline.stats.answers.streaks import LongestRun

FIGURES = {
    "doubles": "Doubles",
    "entries": "Entries from the bar",
    "shots": "Direct shots rolled",
    "race_doubles": "Doubles in races",
    "cube_luck": "Good rolls after a take",
    "cube_doubles": "Doubles after a take",
    "pips": "Pips a roll",
    "luck": "Luck",
    "openings_won": "Opening rolls won",
}
"""The labels, by their names in `Dice`."""
_MIRRORED = "openings_won"


def lines(dice: Dice) -> dict[str, Line]:
    """The figures that had a chance to happen, by their names in `Dice`."""
    found = {}
    for name, label in FIGURES.items():
        figure: Figure | None = getattr(dice, name)
        if figure is None or not figure.chances:
            continue
        if name == "luck":
            found[name] = _line(label, figure, signed)._replace(expected="0")
        elif name == "pips":
            found[name] = _line(label, figure, partial(_per_roll, figure.chances))
        else:
            found[name] = count_line(label, figure)
    if dice.jokers is not None:
        found["jokers"] = Line("Very lucky rolls (jokers)", number(dice.jokers))
        found["anti_jokers"] = Line("Very unlucky rolls", number(dice.anti_jokers))
    return found


def count_line(label: str, figure: Figure) -> Line:
    return _line(label, figure, number)._replace(
        observed=f"{number(figure.observed)} of {figure.chances:,}",
        expected=number(figure.expected, 1),
    )


def _per_roll(rolls: int, total: float) -> str:
    return number(total / rolls, 2)


def _line(label: str, figure: Figure, write: Callable[[float], str]) -> Line:
    values = (figure.observed, figure.expected, figure.usual_low, figure.usual_high)
    observed, expected, low, high = map(write, values)
    rarity = one_in(figure.chance, "time")
    return Line(
        label, observed, expected, f"{low} to {high}", figure.is_usual, rarity, figure.chance
    )


def run_line(label: str, run: LongestRun) -> Line:
    usual = f"{run.usual_low} to {run.usual_high}"
    rarity = one_in(run.chance, "time")
    return Line(label, str(run.longest), str(run.usual), usual, run.is_usual, rarity, run.chance)


def _judged(both: Comparison) -> tuple[list[Line], list[Line]]:
    """Each side's figures that have a usual range. Two that mirror each other count once."""
    first, second = both.sides
    return (
        [line for line in first.values() if line.usual],
        [line for name, line in second.items() if line.usual and name != _MIRRORED],
    )


def unusual(both: Comparison) -> list[list[Line]]:
    """Of each side."""
    return [[line for line in side if not line.is_usual] for side in _judged(both)]


def how_many_unusual(both: Comparison) -> str:
    judged = [line for side in _judged(both) for line in side]
    count = sum(not line.is_usual for line in judged)
    if not count:
        return "None of the figures is unusual."
    return (
        f"{count} of the {len(judged)} figures {'is' if count == 1 else 'are'} unusual. "
        "With fair dice, about one in twenty is."
    )


def dice_part(headline: str, both: Comparison, notes: Sequence[str] = ()) -> Answer:
    first, second = both.sides
    if _MIRRORED in second:
        second = second | {_MIRRORED: second[_MIRRORED]._replace(is_usual=True)}
    return Answer(
        headline,
        [Sentence(how_many_unusual(both))],
        comparison=Comparison(both.headings, (first, second)),
        notes=[Sentence(note) for note in notes],
        key="dice",
    )


def asked_figures(
    both: Comparison, whose: Sequence[str], asked: Sequence[str], weight: Weight
) -> Iterator[Sentence]:
    """A line for each."""
    for key in asked:
        sides = [
            (who, side[key]) for who, side in zip(whose, both.sides, strict=True) if key in side
        ]
        if sides:
            texts = "; ".join(f"{who} {_against_expected(line)}" for who, line in sides)
            yield Sentence(f"{sides[0][1].label}: {texts}.", weight)


def chief_figures(
    both: Comparison, whose: Sequence[str], asked: Sequence[str], weight: Weight
) -> Iterator[Sentence]:
    """The `asked_figures`, and then all the unusual ones, which no step of `brief` drops."""
    yield from asked_figures(both, whose, asked, weight)
    for who, odd in zip(whose, unusual(both), strict=True):
        if odd:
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
