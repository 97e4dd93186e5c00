"""The matches of each incident as a table for refunds."""

import csv
import io

from pipeline.formats import csv_cell
from pipeline.stats.audit.costs import Incidents

_COLUMNS = (
    *("incident", "test", "player", "opponent", "match_id", "site_match_id", "day", "won"),
    *("cost", "player_cost", "unit"),
)


def refunds_csv(found: Incidents) -> str:
    """A row for each match, under the player whom its dice went against, the worst hit first."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for number, incident in enumerate(found.incidents, 1):
        totals = {player.name: round(player.cost, 4) for player in incident.players}
        for match in incident.matches:
            texts = map(
                csv_cell, (match.player, match.opponent, match.match_id, match.site_match_id)
            )
            cost = None if match.cost is None else round(match.cost, 4)
            won = None if match.won is None else str(match.won).lower()
            costs = cost, totals[match.player], incident.cost_unit
            writer.writerow((number, incident.test, *texts, match.day, won, *costs))
    return text.getvalue()
