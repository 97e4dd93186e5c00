"""An unusual figure, set against how many players had a chance of one."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence, Weight
from pipeline.formats import counted

_KEY = "crowd"
_FIGURES_EACH = 25


def among_players(
    chance: float, players: int | None, weight: Weight = Weight.ESSENTIAL, what: str = "this"
) -> Iterator[Sentence]:
    """Nothing without `players`, as where the matches were picked, or an alarm speaks for itself.

    >>> print(*among_players(0.0007, 1187))
    Among 1,187 players, someone gets this by chance.
    """
    if players is None:
        return
    if chance * players >= 0.5:
        outcome = f"someone gets {what} by chance"
    elif chance * players * _FIGURES_EACH >= 0.05:
        outcome = f"with many figures each, chance can give {what}"
    else:
        outcome = f"chance seldom gives {what}"
    yield Sentence(f"Among {counted(players, 'player')}, {outcome}.", weight, key=_KEY)


def counts_players(answer: Answer) -> bool:
    """Whether it says how many there are."""
    return bool(answer.sentence(_KEY)) or any(map(counts_players, answer.parts))
