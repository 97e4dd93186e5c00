"""The luck ledger: how a player's luck has run, match by match. It is no verdict on the dice.

A match's band is its luck ± σ√L. Over k matches the widths add like k while the errors cancel like
√k, so the added band soon declines to call anything. Net luck against its typical error answers
the player; the band follows it.
"""

import math
from collections.abc import Collection
from typing import Literal

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray
from pydantic import computed_field

from pipeline.period import ALL_TIME, Period
from pipeline.stats import Result
from pipeline.store import queries
from pipeline.words import sides as words

_FEW_MATCHES = 30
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

    @computed_field
    @property
    def rarity(self) -> str:
        return words.player_rarity(self)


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

    @property
    def is_rough(self) -> bool:
        return self.matches < _FEW_MATCHES


class Ledger(Scale):
    players: list[LedgerLine]
    widths: list[Widths]
    winner_widths: list[Widths]
    error: MeanError | None
    winner_error: MeanError | None


def build_ledger(connection: DuckDBPyConnection, period: Period = ALL_TIME) -> Ledger:
    """The ledger of every player."""
    matches = _read(connection, period)
    scale = _scale(matches)
    luck = matches[["luck_0", "luck_1"]].to_numpy(dtype=float)
    widths = (scale.sigma or 0) * np.sqrt(matches["length"].to_numpy(dtype=float))
    winner = matches["winner"].to_numpy(dtype=int)
    won = np.flatnonzero(winner >= 0)
    winners_luck = luck[won, winner[won]][:, np.newaxis]
    return Ledger(
        **dict(scale),
        players=_lines(matches, scale),
        widths=_widths(luck, widths),
        winner_widths=_widths(winners_luck, widths[won]),
        error=_mean_error(luck),
        winner_error=_mean_error(winners_luck),
    )


def luck_scale(connection: DuckDBPyConnection) -> Scale:
    """How much luck a match usually holds, over the whole archive."""
    return _scale(_read(connection, ALL_TIME))


def player_ledger(
    connection: DuckDBPyConnection, player: str, match_keys: Collection[int]
) -> tuple[LedgerLine | None, Scale]:
    """One player's line over those matches, on the whole archive's scale."""
    matches = _read(connection, ALL_TIME)
    scale = _scale(matches)
    lines = _lines(matches[matches["match_key"].isin(match_keys)], scale)
    return next((line for line in lines if line.player == player), None), scale


def tail_chance(luck: float, typical_error: float) -> float:
    """The normal chance of a total this far out, or further, on the same side."""
    return math.erfc(abs(luck) / typical_error / math.sqrt(2)) / 2 if typical_error else 0.5


def _read(connection: DuckDBPyConnection, period: Period) -> pd.DataFrame:
    return queries.run(connection, "players/ledger", **period.days).df()


def _scale(matches: pd.DataFrame) -> Scale:
    if matches.empty:
        return Scale(matches=0, sigma=None, net_sigma=None)
    first, second, points = matches["luck_0"], matches["luck_1"], matches["length"].sum()
    return Scale(
        matches=len(matches),
        sigma=math.sqrt((first**2 + second**2).sum() / (2 * points)),
        net_sigma=math.sqrt(((first - second) ** 2).sum() / points),
    )


def _lines(matches: pd.DataFrame, scale: Scale) -> list[LedgerLine]:
    if scale.sigma is None or scale.net_sigma is None:
        return []
    seats = pd.concat(
        pd.DataFrame(
            {
                "player": matches[f"player_{seat}"],
                "matches": 1,
                "luck": matches[f"luck_{seat}"],
                "opponent_luck": matches[f"luck_{1 - seat}"],
                "points": matches["length"],
                "roots": np.sqrt(matches["length"]),
            }
        )
        for seat in (0, 1)
    )
    totals = seats.groupby("player").sum()
    lines = []
    for player, count, luck, opponent_luck, points, roots in totals.itertuples():
        net, typical_error = luck - opponent_luck, scale.net_sigma * math.sqrt(points)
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
