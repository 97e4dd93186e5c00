"""The course of a match, and a player's luck and PR over time."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate

from pipeline.formats import number, percent, short_date, signed
from pipeline.render.charts.plot import Plot
from pipeline.stats.answers.history import History

_LABEL_WIDTH, _MARK_WIDTH = 16, 14


def _round_up(value: float) -> float:
    """To an even, round number, so that half of it is whole."""
    step = 2 * 10 ** max(math.floor(math.log10(max(value, 1) / 4)), 0)
    return float(step * max(math.ceil(value / step), 1))


def _signed(value: float) -> str:
    return signed(value, 0) if value else "0"


def _label_left(plot: Plot, write: Callable[[float], str]) -> None:
    low, high = plot.up
    plot.label_left((low, (low + high) / 2, high), write)


def course(
    spoken: str,
    games: Sequence[Sequence[float]],
    seat: int,
    length: int,
    marked: Sequence[tuple[int, int]],
) -> Plot:
    """That seat's chance, or its lead in money play. The `marked` games and turns are numbered."""
    values = [float(bool(length)) - each if seat else each for game in games for each in game]
    starts, last = [0, *accumulate(map(len, games))], len(values) - 1
    reach = _round_up(max(map(abs, values)))
    plot = Plot(spoken, (0, last), (0, 1) if length else (-reach, reach))
    _label_left(plot, (lambda value: percent(value, 0)) if length else _signed)
    if len(games) <= 60:
        plot.upright("grid", *(start - 0.5 for start in starts[1:-1]))
    plot.level("fair", 0.5 if length else 0)
    plot.trace("line", values)
    plot.text(plot.left - 5, plot.bottom + 17, "Game", "end")
    labelled = -math.inf
    for game, start in enumerate(starts[:-1], 1):
        middle = (start + starts[game] - 1) / 2
        if plot.x(middle) - labelled >= _LABEL_WIDTH * len(str(game)):
            plot.label_below(middle, str(game))
            labelled = plot.x(middle)
    for mark, (game, turn) in enumerate(marked, 1):
        at = starts[game - 1] + turn
        x, y = plot.x(at), plot.y(values[at])
        away = _MARK_WIDTH if y < plot.height / 2 else -_MARK_WIDTH
        while any(math.dist((x, y), other[:2]) < _MARK_WIDTH for other in plot.marks):
            y = round(y + away, 1)
        plot.marks.append((x, y, mark))
    return plot


def _label_dates(plot: Plot, history: History) -> None:
    first, last = history.stretches[0].since, history.stretches[-1].until
    plot.text(plot.left, plot.bottom + 17, short_date(first) if first else "First match", "start")
    plot.text(plot.right, plot.bottom + 17, short_date(last) if last else "Last match", "end")


def net_luck(spoken: str, history: History) -> Plot:
    """What the dice have given so far, in wins, inside the range of chance."""
    luck = history.luck
    reach = _round_up(max(max(abs(each.dice), each.usual) for each in luck))
    plot = Plot(spoken, (0, luck[-1].matches), (-reach, reach))
    upper = [(each.matches, each.usual) for each in luck]
    plot.draw("band", [*upper, *((x, -y) for x, y in reversed(upper))])
    _label_left(plot, _signed)
    plot.draw("line", ((each.matches, each.dice) for each in luck))
    _label_dates(plot, history)
    return plot


def pr(spoken: str, history: History, overall: float) -> Plot:
    """The PR of each stretch of matches, around the overall one."""
    rated = [
        (at + 0.5, each.pr) for at, each in enumerate(history.stretches) if each.pr is not None
    ]
    plot = Plot(spoken, (0, len(history.stretches)), (0, _round_up(max(y for _, y in rated))))
    _label_left(plot, number)
    plot.level("fair", overall)
    plot.dots("dots", rated)
    _label_dates(plot, history)
    return plot
