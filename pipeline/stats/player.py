"""One player's dice and luck: the answer to "I am being cheated"."""

import difflib
from datetime import datetime

from duckdb import DuckDBPyConnection
from pydantic import BaseModel, ConfigDict

from parsers.errors import quote
from pipeline.errors import PipelineError
from pipeline.settings import Settings, as_stored
from pipeline.stats.audit import run_audit
from pipeline.stats.audit.results import PlayerTest, Verdict
from pipeline.stats.dice import Dice, both_sides
from pipeline.stats.ledger import LedgerLine, Scale, player_ledger
from pipeline.stats.streaks import LongestRun, longest_runs

_RECENT = 10

_SEATS = """
select match_key, seat, is_shared
from seated_players join stored_matches using (match_key)
where player = ?
order by started_at desc nulls last, fingerprint desc, match_id desc, seat
"""

_MATCHES = """
select own.match_key, own.seat, match_id, started_at, match_length, other.player as opponent,
       own.score, other.score as opponent_score, winner = own.seat as won, pr, luck, plies,
       decisions, error_emg
from seated_players as own
join seated_players as other on other.match_key = own.match_key and other.seat <> own.seat
join stored_matches as m on m.match_key = own.match_key
join player_totals as t on t.match_key = own.match_key and t.seat = own.seat
where own.player = ?
"""


class RecentMatch(BaseModel):
    """`luck` is GNU Backgammon's total, with opening rolls."""

    model_config = ConfigDict(frozen=True)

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


class PlayerReview(BaseModel):
    """`test` and `site_verdict` cover the whole audit; the rest covers `matches`."""

    model_config = ConfigDict(frozen=True)

    name: str
    is_shared: bool
    site_verdict: Verdict
    test: PlayerTest | None
    """None for a shared name, and for a player with no match since the audit's start."""
    total_matches: int
    matches: int
    won: int
    lost: int
    own: Dice
    opponents: Dice
    longest_doubles: LongestRun
    longest_dances: LongestRun
    pr: float | None
    decisions: int
    plies: list[int]
    """The depths of analysis behind the PR."""
    ledger: LedgerLine | None
    scale: Scale
    recent: list[RecentMatch]


def review_player(
    connection: DuckDBPyConnection, settings: Settings, name: str, *, last: int | None = None
) -> PlayerReview:
    """Describe the player's `last` matches, or all. Raises PipelineError for an unknown name."""
    player = _resolve(connection, settings, name)
    every = connection.execute(_SEATS, [player]).fetchall()
    all_keys = list(dict.fromkeys(key for key, _, _ in every))
    keys = set(all_keys[:last])
    seats = [(key, seat) for key, seat, _ in every if key in keys]

    result = connection.execute(_MATCHES, [player])
    columns = [column[0] for column in result.description]
    by_seat = {row[:2]: dict(zip(columns, row, strict=True)) for row in result.fetchall()}
    matches = [by_seat[seat] for seat in seats]
    analysed = [match for match in matches if match["decisions"]]
    decisions = sum(match["decisions"] for match in analysed)
    errors = sum(match["error_emg"] for match in analysed)

    audit = run_audit(connection, settings)
    own, opponents = both_sides(connection, seats)
    runs = longest_runs(connection, player, list(keys))
    ledger, scale = player_ledger(connection, player, keys)
    return PlayerReview(
        name=player,
        is_shared=every[0][2],
        site_verdict=audit.verdict,
        test=next((test for test in audit.players if test.name == player), None),
        total_matches=len(all_keys),
        matches=len(keys),
        won=sum(match["won"] is True for match in matches),
        lost=sum(match["won"] is False for match in matches),
        own=own,
        opponents=opponents,
        longest_doubles=runs["doubles"],
        longest_dances=runs["dances"],
        pr=500 * errors / decisions if decisions else None,
        decisions=decisions,
        plies=sorted({match["plies"] for match in analysed}),
        ledger=ledger,
        scale=scale,
        recent=[RecentMatch.model_validate(match) for match in matches[:_RECENT]],
    )


def _resolve(connection: DuckDBPyConnection, settings: Settings, name: str) -> str:
    """The player whom a name or one of its spellings stands for."""
    players = {
        row[0] for row in connection.sql("select distinct player from seated_players").fetchall()
    }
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
