"""One player's results, dice and luck: the answer to "why do I keep losing?"."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime

from duckdb import DuckDBPyConnection
from pydantic import Field, computed_field

from parsers.errors import quote
from pipeline.errors import PipelineError
from pipeline.result import Result
from pipeline.settings import Settings, as_stored
from pipeline.stats.answers.causes import Causes, read_causes
from pipeline.stats.answers.chosen import choose
from pipeline.stats.answers.history import History
from pipeline.stats.answers.jokers import Jokers, compare_jokers
from pipeline.stats.answers.leads import Leads, read_leads
from pipeline.stats.answers.ledger import LedgerLine, Scale, ledger_lines
from pipeline.stats.answers.losing import LosingRuns, losing_runs
from pipeline.stats.answers.own_dice import OwnDice, own_dice
from pipeline.stats.answers.players import Summary, summarise
from pipeline.stats.answers.read_history import read_histories
from pipeline.stats.answers.sides import Dice, players_dice
from pipeline.stats.answers.streaks import LongestRun, longest_runs
from pipeline.stats.answers.whole_site import WholeSite, read_whole_site
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Verdict
from pipeline.stats.audit.standing import Standing, player_standing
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
    dice: float | None
    """Against the opponent's, as in the match's story: in wins, or in points for money."""


class Selection(Result):
    """Some of a player's matches: those of these days against that opponent, or the `last` few."""

    since: date | None = None
    until: date | None = None
    vs: str | None = None
    last: int | None = None


ALL_MATCHES = Selection()


class Description(Summary):
    """One player in some matches. Nothing in it judges the dice."""

    wins: Causes | None
    """Over the finished, analysed matches."""
    points: Causes | None
    """Over the analysed money sessions."""
    own: Dice
    opponents: Dice
    longest_doubles: LongestRun
    longest_dances: LongestRun
    opponents_longest_doubles: LongestRun
    opponents_longest_dances: LongestRun
    losing: LosingRuns | None
    leads: Leads
    jokers: Jokers
    ledger: LedgerLine | None


class PlayerReview(Description):
    """`test` and `site_verdict` cover the whole audit; the rest covers `matches`."""

    standing: Standing = Field(exclude=True)
    site_players: int
    test: PlayerTest | None
    """None for a shared name, and for a player with no match since the audit's start."""
    total_matches: int
    selection: Selection | None = None
    other_matches: Description | None = None
    """Those that the `selection` leaves out."""
    scale: Scale
    history: History = Field(exclude=True)
    recent: list[RecentMatch]
    similar_names: list[str] = Field(default_factory=list)
    """Other players, whose names differ from this one only in case."""
    page: str | None = None
    """Within the report's folder."""

    @computed_field
    @property
    def site_verdict(self) -> Verdict:
        return self.standing.verdict

    @computed_field
    @property
    def site_has_faults(self) -> bool:
        """Whether the audit lists a finding. An acknowledged one leaves the verdict as it is."""
        return self.standing.has_faults

    @computed_field
    @property
    def own_dice(self) -> OwnDice:
        return own_dice(self.test)


def review_player(
    connection: DuckDBPyConnection,
    settings: Settings,
    name: str,
    selection: Selection = ALL_MATCHES,
) -> PlayerReview:
    """Raises PipelineError for an unknown name, and for a selection that holds no match."""
    player = resolve_player(connection, settings, name)
    if selection.vs is not None:
        vs = resolve_player(connection, settings, selection.vs)
        selection = selection.model_copy(update={"vs": vs})
    keys, other_keys = _select(connection, player, selection)
    standing, site = player_standing(connection, settings, player), read_whole_site(connection)
    choose(connection, keys, [player])
    (review,) = review_chosen(connection, {player: standing}, site, _RECENT)
    others = None
    if other_keys:
        choose(connection, other_keys, [player])
        (others,) = _describe_chosen(connection, site)
    names = set(queries.column(connection, "players/names")) - {player}
    similar = sorted(other for other in names if other.casefold() == player.casefold())
    return review.model_copy(
        update={
            "total_matches": len(keys) + len(other_keys),
            "selection": None if selection == ALL_MATCHES else selection,
            "other_matches": others,
            "similar_names": similar,
        }
    )


def _select(
    connection: DuckDBPyConnection, player: str, selection: Selection
) -> tuple[list[int], set[int]]:
    """The keys of the player's matches that are selected, and of the others."""
    values = selection.model_dump(exclude={"last"})
    rows = queries.rows(connection, "players/match_keys", player=player, **values)
    keys = [key for key, fits in rows if fits][: selection.last]
    if not keys:
        against = "" if selection.vs is None else f" against {quote(selection.vs)}"
        days = " dated in those days" if selection.since or selection.until else ""
        raise PipelineError(
            f"{quote(player)} has no match{against}{days}. "
            "`pipeline matches --player NAME` lists theirs."
        )
    return keys, {key for key, _ in rows}.difference(keys)


def review_chosen(
    connection: DuckDBPyConnection,
    standings: Mapping[str, Standing],
    site: WholeSite,
    most_recent: int,
    also_listed: Collection[int] = (),
) -> Iterator[PlayerReview]:
    """Review the chosen players in the chosen matches, with one pass over the sums for all.

    `also_listed` are the keys of matches that count as recent however old they are.
    """
    recent, also = defaultdict(list), str(list(also_listed))
    for match in queries.records(connection, "players/recent_matches", most=most_recent, also=also):
        recent[match.pop("player")].append(match)
    histories = read_histories(connection)
    for described in _describe_chosen(connection, site):
        player = described.name
        yield PlayerReview(
            **dict(described),
            standing=standings[player],
            site_players=site.players,
            test=standings[player].test,
            total_matches=described.matches,
            scale=site.scale,
            history=histories[player],
            recent=[RecentMatch.model_validate(match) for match in recent[player]],
        )


def _describe_chosen(connection: DuckDBPyConnection, site: WholeSite) -> Iterator[Description]:
    dice, runs = players_dice(connection), longest_runs(connection)
    causes, losing = read_causes(connection), losing_runs(connection)
    leads = read_leads(connection, site.leads)
    lines = {line.player: line for line in ledger_lines(connection, site.scale)}
    for summary in summarise(connection):
        player = summary.name
        yield Description(
            **dict(summary),
            wins=causes.get((player, False)),
            points=causes.get((player, True)),
            own=dice[player][0],
            opponents=dice[player][1],
            longest_doubles=runs[player, True, "doubles"],
            longest_dances=runs[player, True, "dances"],
            opponents_longest_doubles=runs[player, False, "doubles"],
            opponents_longest_dances=runs[player, False, "dances"],
            losing=losing.get(player),
            leads=leads[player],
            jokers=compare_jokers(*dice[player], site.jokers),
            ledger=lines.get(player),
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
