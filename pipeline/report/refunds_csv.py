"""The matches of each incident as a table for refunds."""

import csv
import io
import re

from pipeline.formats import csv_cell
from pipeline.stats.audit.costs import Incidents

_COLUMNS = (
    *("incident", "test", "player", "opponent", "match_id", "site_match_id", "day", "won"),
    *("cost", "player_cost", "unit"),
)
_CHANGED_BY_EXCEL = re.compile(r"0\d+|\d{12,}|\d+[eE]\d+|\d+(?:[-/:.,]\d+)+", re.ASCII)


def _text(value: str | None) -> object:
    """An id such as 012345678e12 would open as a rounded number, and 3-4 as a date."""
    return f'="{value}"' if value and _CHANGED_BY_EXCEL.fullmatch(value) else csv_cell(value)


def refunds_csv(found: Incidents) -> str:
    """A row for each match, under the player whom its dice went against, the worst hit first."""
    text = io.StringIO()
    text.write("\N{BYTE ORDER MARK}")  # Excel takes a file for UTF-8 only by this.
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for number, incident in enumerate(found.incidents, 1):
        totals = {player.name: round(player.cost, 4) for player in incident.players}
        for match in incident.matches:
            texts = map(_text, (match.player, match.opponent, match.match_id, match.site_match_id))
            cost = None if match.cost is None else round(match.cost, 4)
            won = None if match.won is None else str(match.won).lower()
            costs = cost, totals[match.player], incident.cost_unit
            writer.writerow((number, incident.test, *texts, match.day, won, *costs))
    return text.getvalue()
