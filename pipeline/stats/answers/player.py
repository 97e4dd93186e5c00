"""One player's dice and luck: the answer to "I am being cheated"."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime

from duckdb import DuckDBPyConnection
from pydantic import Field

from parsers.errors import quote
from pipeline.errors import PipelineError
from pipeline.result import Result
from pipeline.settings import Settings, as_stored
from pipeline.stats.answers.chosen import choose
from pipeline.stats.answers.history import History
from pipeline.stats.answers.ledger import LedgerLine, Scale, ledger_lines, luck_scale
from pipeline.stats.answers.players import Summary, summarise
from pipeline.stats.answers.read_history import read_histories
from pipeline.stats.answers.sides import Dice, players_dice
from pipeline.stats.answers.streaks import LongestRun, longest_runs
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Verdict
from pipeline.stats.audit.standing import player_standing
from pipeline.store import queries

_RECENT = 10


class RecentMatch(Result):
    """`luck` is GNU Backgammon's total, with opening rolls."""

    match_id: str
    site_match_id: str | None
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
    site_has_faults: bool = False
    """Whether the audit lists a finding. An acknowledged one leaves the verdict as it is."""
    test: PlayerTest | None
    """None for a shared name, and for a player with no match since the audit's start."""
    total_matches: int
    own: Dice
    opponents: Dice
    longest_doubles: LongestRun
    longest_dances: LongestRun
    opponents_longest_doubles: LongestRun
    opponents_longest_dances: LongestRun
    ledger: LedgerLine | None
    scale: Scale
    history: History = Field(exclude=True)
    recent: list[RecentMatch]
    similar_names: list[str] = Field(default_factory=list)
    """Other players, whose names differ from this one only in case."""
    page: str | None = None
    """Within the report's folder."""


def review_player(
    connection: DuckDBPyConnection, settings: Settings, name: str, *, last: int | None = None
) -> PlayerReview:
    """Describe the player's `last` matches, or all. Raises PipelineError for an unknown name."""
    player = resolve_player(connection, settings, name)
    keys = queries.column(connection, "players/match_keys", player=player)
    standing = player_standing(connection, settings, player)
    tests = {player: standing.test} if standing.test else {}
    scale = luck_scale(connection)
    choose(connection, keys[:last], [player])
    (review,) = review_chosen(connection, standing.verdict, tests, scale, _RECENT)
    names = set(queries.column(connection, "players/names")) - {player}
    similar = sorted(other for other in names if other.casefold() == player.casefold())
    return review.model_copy(
        update={
            "total_matches": len(keys),
            "similar_names": similar,
            "site_has_faults": standing.has_faults,
        }
    )


def review_chosen(
    connection: DuckDBPyConnection,
    site_verdict: Verdict,
    tests: Mapping[str, PlayerTest],
    scale: Scale,
    most_recent: int,
    also_listed: Collection[int] = (),
) -> Iterator[PlayerReview]:
    """Describe the chosen players in the chosen matches, with one pass over the sums for all.

    `also_listed` are the keys of matches that count as recent however old they are.
    """
    recent, also = defaultdict(list), str(list(also_listed))
    for match in queries.records(connection, "players/recent_matches", most=most_recent, also=also):
        recent[match.pop("player")].append(match)
    dice, runs = players_dice(connection), longest_runs(connection)
    histories = read_histories(connection, scale)
    lines = {line.player: line for line in ledger_lines(connection, scale)}
    for summary in summarise(connection):
        player = summary.name
        yield PlayerReview(
            **dict(summary),
            site_verdict=site_verdict,
            test=tests.get(player),
            total_matches=summary.matches,
            own=dice[player][0],
            opponents=dice[player][1],
            longest_doubles=runs[player, True, "doubles"],
            longest_dances=runs[player, True, "dances"],
            opponents_longest_doubles=runs[player, False, "doubles"],
            opponents_longest_dances=runs[player, False, "dances"],
            ledger=lines.get(player),
            scale=scale,
            history=histories[player],
            recent=[RecentMatch.model_validate(match) for match in recent[player]],
        )


def resolve_player(connection: DuckDBPyConnection, settings: Settings, name: str) -> str:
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
