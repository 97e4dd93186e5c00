"""The luck ledger: how a player's luck has run, match by match. It is no verdict on the dice.

A match's band is its luck ± σ√L. Over k matches the widths add like k while the errors cancel like
√k, so the added band soon declines to call anything. Net luck against its typical error answers
the player; the band follows it.
"""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from pipeline.period import ALL_TIME, Period
from pipeline.result import Result
from pipeline.stats.answers.chosen import choose
from pipeline.stats.answers.figure import tail_chance
from pipeline.store import queries

_FEW_MATCHES = 30
# Net luck over √L in GNU Backgammon's self-play, for a kind of match that the archive has few of.
_BOTS_ONE_POINT, _BOTS_LONGER = 1.01, 1.26
_BLOCKS = (1, 2, 4, 9, 25)


class LedgerLine(Result):
    """One player's luck in EMG, without opening rolls or money play."""

    player: str
    matches: int
    luck: float
    opponent_luck: float
    net_luck: float
    typical_error: float
    """Of net luck, over matches of these lengths."""
    chance: float
    """That net luck lies this far out, or further, on the same side."""
    half_width: float
    """Of the added bands, around `luck`."""
    call: Literal["no call", "ran lucky", "ran unlucky"]


class Widths(Result):
    """Blocks of k consecutive matches: the added band against the total that it has to cover."""

    k: int
    blocks: int
    half_width: float
    rms_total: float
    covers_zero: float


class MeanError(Result):
    """The mean luck of one side in one match. Errors cancel only if it is zero."""

    mean: float
    standard_error: float
    matches: int


class Scale(Result):
    """The spread of luck in a match to L, divided by √L. None without a match to tell it."""

    matches: int
    sigma: float | None
    net_sigma: float | None
    one_point_net_sigma: float | None
    """With `longer_net_sigma`, the two kinds apart: a one-point match has no cube or gammons."""
    longer_net_sigma: float | None

    @property
    def is_rough(self) -> bool:
        return self.matches < _FEW_MATCHES

    def typical_error(self, one_pointers: float, longer_points: float) -> float:
        """Of net luck, over that many one-point matches and longer ones of that total length."""
        one_point, longer = self.one_point_net_sigma or 0, self.longer_net_sigma or 0
        return math.sqrt(one_point**2 * one_pointers + longer**2 * longer_points)


BOTS_SCALE = Scale(
    matches=0,
    sigma=0.85,
    net_sigma=_BOTS_LONGER,
    one_point_net_sigma=_BOTS_ONE_POINT,
    longer_net_sigma=_BOTS_LONGER,
)


class Ledger(Scale):
    players: Sequence[LedgerLine]
    widths: list[Widths]
    winner_widths: list[Widths]
    error: MeanError | None
    winner_error: MeanError | None


def build_ledger(connection: DuckDBPyConnection, period: Period = ALL_TIME) -> Ledger:
    """The ledger of every player."""
    matches = queries.run(connection, "players/ledger", **period.days).fetchnumpy()
    scale = luck_scale(connection, period)
    luck = np.column_stack([matches["luck_0"], matches["luck_1"]]).astype(float)
    widths = (scale.sigma or 0) * np.sqrt(np.asarray(matches["length"], dtype=float))
    winner = np.asarray(matches["winner"], dtype=int)
    choose(connection, period)
    won = np.flatnonzero(winner >= 0)
    winners_luck = luck[won, winner[won]][:, np.newaxis]
    return Ledger(
        **dict(scale),
        players=ledger_lines(connection, scale),
        widths=_widths(luck, widths),
        winner_widths=_widths(winners_luck, widths[won]),
        error=_mean_error(luck),
        winner_error=_mean_error(winners_luck),
    )


def luck_scale(connection: DuckDBPyConnection, period: Period = ALL_TIME) -> Scale:
    """How much luck a match usually holds."""
    kinds = {kind: sums for kind, *sums in queries.rows(connection, "players/scale", **period.days)}
    if not kinds:
        return Scale(
            matches=0, sigma=None, net_sigma=None, one_point_net_sigma=None, longer_net_sigma=None
        )
    matches, points, squares, net_squares = map(sum, zip(*kinds.values(), strict=True))
    pooled = math.sqrt(net_squares / points)

    def apart(is_one_point: bool, bots: float) -> float:
        count, own_points, _, own_squares = kinds.get(is_one_point, (0, 0, 0, 0))
        if count >= _FEW_MATCHES:
            return math.sqrt(own_squares / own_points)
        return pooled if matches < _FEW_MATCHES else bots

    return Scale(
        matches=matches,
        sigma=math.sqrt(squares / points),
        net_sigma=pooled,
        one_point_net_sigma=apart(True, _BOTS_ONE_POINT),
        longer_net_sigma=apart(False, _BOTS_LONGER),
    )


def ledger_lines(connection: DuckDBPyConnection, scale: Scale) -> list[LedgerLine]:
    """The chosen players' lines over the chosen matches."""
    if scale.sigma is None:
        return []
    lines = []
    for row in queries.rows(connection, "players/ledger_lines"):
        player, count, luck, opponent_luck, one_pointers, points, roots = row
        net, typical_error = luck - opponent_luck, scale.typical_error(one_pointers, points)
        chance, half_width = tail_chance(net, typical_error), scale.sigma * roots
        side: Literal["ran lucky", "ran unlucky"] = "ran lucky" if luck > 0 else "ran unlucky"
        lines.append(
            LedgerLine(
                player=player,
                matches=count,
                luck=luck,
                opponent_luck=opponent_luck,
                net_luck=net,
                typical_error=typical_error,
                chance=chance,
                half_width=half_width,
                call=side if abs(luck) > half_width else "no call",
            )
        )
    return lines


def _widths(luck: NDArray[np.float64], widths: NDArray[np.float64]) -> list[Widths]:
    """`luck` has a row for each match, and a column for each side to make its own blocks."""
    table = []
    for k in _BLOCKS:
        if blocks := len(luck) // k:
            totals = luck[: blocks * k].reshape(blocks, k, -1).sum(axis=1)
            added = widths[: blocks * k].reshape(blocks, k, 1).sum(axis=1)
            table.append(
                Widths(
                    k=k,
                    blocks=totals.size,
                    half_width=added.mean(),
                    rms_total=math.sqrt((totals**2).mean()),
                    covers_zero=(np.abs(totals) <= added).mean(),
                )
            )
    return table


def _mean_error(luck: NDArray[np.float64]) -> MeanError | None:
    """The two sides of a match are averaged first, since they need not be independent."""
    if len(luck) < 2:
        return None
    means = luck.mean(axis=1)
    spread = means.std(ddof=1) / math.sqrt(len(means))
    return MeanError(mean=means.mean(), standard_error=spread, matches=len(means))
