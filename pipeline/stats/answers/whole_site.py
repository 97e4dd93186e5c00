"""The figures of the whole archive that a player's are set against."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from pipeline.stats.answers.jokers import JokerRate, joker_rates
from pipeline.stats.answers.leads import lead_rate
from pipeline.stats.answers.ledger import Scale, luck_scale
from pipeline.store import queries


class WholeSite(NamedTuple):
    players: int
    scale: Scale
    jokers: dict[str, JokerRate]
    """Empty while the scale is rough."""
    leads: float | None
    """The `lead_rate`. None while the scale is rough."""


def read_whole_site(connection: DuckDBPyConnection) -> WholeSite:
    scale = luck_scale(connection)
    rates = {} if scale.is_rough else joker_rates(connection)
    leads = None if scale.is_rough else lead_rate(connection)
    return WholeSite(queries.value(connection, "players/count"), scale, rates, leads)
