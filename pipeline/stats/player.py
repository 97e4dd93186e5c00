"""One player's dice and luck: the answer to "I am being cheated"."""

import difflib
from datetime import datetime

from duckdb import DuckDBPyConnection

from parsers.errors import quote
from pipeline.errors import PipelineError
from pipeline.settings import Settings, as_stored
from pipeline.stats import Result
from pipeline.stats.audit import run_audit
from pipeline.stats.audit.results import PlayerTest, Verdict
from pipeline.stats.ledger import LedgerLine, Scale, player_ledger
from pipeline.stats.players import Summary, summarise
from pipeline.stats.sides import Dice, both_sides
from pipeline.stats.streaks import LongestRun, longest_runs
from pipeline.store import queries

_RECENT = 10


class RecentMatch(Result):
    """`luck` is GNU Backgammon's total, with opening rolls."""

    match_id: str
    started_at: datetime | None
    match_length: int
    opponent: str
    score: int
    opponent_score: int
    won: bool | None
    pr: float | None
    plies: int | None
    luck: float | None


class PlayerReview(Summary):
    """`test` and `site_verdict` cover the whole audit; the rest covers `matches`."""

    site_verdict: Verdict
    test: PlayerTest | None
    """None for a shared name, and for a player with no match since the audit's start."""
    total_matches: int
    own: Dice
    opponents: Dice
    longest_doubles: LongestRun
    longest_dances: LongestRun
    ledger: LedgerLine | None
    scale: Scale
    recent: list[RecentMatch]


def review_player(
    connection: DuckDBPyConnection, settings: Settings, name: str, *, last: int | None = None
) -> PlayerReview:
    """Describe the player's `last` matches, or all. Raises PipelineError for an unknown name."""
    player = _resolve(connection, settings, name)
    every = queries.rows(connection, "players/seats", player=player)
    all_keys = list(dict.fromkeys(key for key, _ in every))
    keys = set(all_keys[:last])
    seats = [(key, seat) for key, seat in every if key in keys]
    summary = next(each for each in summarise(connection, keys) if each.name == player)
    recent = queries.records(connection, "players/recent_matches", player=player, most=_RECENT)
    audit = run_audit(connection, settings)
    own, opponents = both_sides(connection, seats)
    runs = longest_runs(connection, player, list(keys))
    ledger, scale = player_ledger(connection, player, keys)
    return PlayerReview(
        **dict(summary),
        site_verdict=audit.verdict,
        test=next((test for test in audit.players if test.name == player), None),
        total_matches=len(all_keys),
        own=own,
        opponents=opponents,
        longest_doubles=runs["doubles"],
        longest_dances=runs["dances"],
        ledger=ledger,
        scale=scale,
        recent=[RecentMatch.model_validate(match) for match in recent],
    )


def _resolve(connection: DuckDBPyConnection, settings: Settings, name: str) -> str:
    """The player whom a name or one of its spellings stands for."""
    players = set(queries.column(connection, "players/names"))
    known: dict[str, str] = {player: player for player in players}
    known |= {key: each for key, each in settings.players.by_spelling.items() if each in players}
    for spelling in (name, as_stored(name)):
        if spelling in known:
            return known[spelling]

    wanted = name.casefold()
    folded = sorted({spelling.casefold() for spelling in known})
    close = difflib.get_close_matches(wanted, folded, n=5)
    close += [spelling for spelling in folded if len(wanted) > 1 and wanted in spelling][:5]
    found = (known[each] for match in close for each in sorted(known) if each.casefold() == match)
    suggestions = ", ".join(quote(player) for player in list(dict.fromkeys(found))[:5])
    advice = (
        f"Did you mean {suggestions}?" if suggestions else "`pipeline audit --json` lists them."
    )
    raise PipelineError(f"no player is called {quote(name)}. {advice}")
