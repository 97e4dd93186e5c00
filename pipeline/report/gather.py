"""Everything that a report says, read from the archive in one sitting."""

from datetime import date

from pydantic import BaseModel

from pipeline.dice_log.recount import LogSummary
from pipeline.period import Period, before
from pipeline.privacy import Disclosure
from pipeline.report.anonymise import Anonymiser
from pipeline.report.disclosure import read_disclosure
from pipeline.report.folder import Origin
from pipeline.report.funnel_figures import FunnelFigures, read_funnel_figures
from pipeline.report.listed_disputes import read_listed
from pipeline.report.log_update import AuditedDice, read_audited_dice
from pipeline.report.owner import read_origin
from pipeline.report.props_section import PropsSection, build_props
from pipeline.report.provenance import Provenance, read_provenance
from pipeline.settings import Settings
from pipeline.stats.answers.hindsight import Hindsight, count_in_hindsight
from pipeline.stats.answers.ledger import build_ledger
from pipeline.stats.answers.pace import Pace, read_pace
from pipeline.stats.answers.players import read_players
from pipeline.stats.answers.streaks import LongRuns, count_long_runs
from pipeline.stats.answers.words.ledger import WordedLedger, WordedPlayerRow
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.audit.words.worded import WordedAudit
from pipeline.stats.study.run import Studies, read_studies
from pipeline.stats.study.words.worded import WordedStudy, worded_study
from pipeline.store import queries
from pipeline.store.connection import reading
from pipeline.store.found_disputes import found_disputes


class Content(BaseModel):
    """What the templates get as `report`, and what `privacy.PUBLIC_RESULTS` picks from."""

    site: str | None
    verify_url: str | None
    anonymised: bool
    period: Period
    audit_start: date | None
    compared_with: date | None
    """`audit.previous` covers the matches before this day."""
    audit: WordedAudit
    hindsight: Hindsight
    long_runs: list[LongRuns]
    players: list[WordedPlayerRow]
    aliases: dict[str, list[str]]
    """The players' other spellings, for the search."""
    funnels: FunnelFigures
    ledger: WordedLedger
    studies: list[WordedStudy]
    props: PropsSection
    data: Provenance
    origin: Origin
    pace: Pace
    dice: AuditedDice | None
    """For the log, if there is to be one."""
    log: LogSummary | None = None
    """Once those are published."""


def report_settings(settings: Settings) -> tuple[Settings, Disclosure]:
    """With the disputes that `run` found, and the notice and reasons as they may be published."""
    with reading(settings) as connection:
        disclosure = read_disclosure(connection, settings)
        disputes = settings.report.disputes or found_disputes(connection)
    notice = settings.audit.notice and disclosure.free_text(settings.audit.notice)
    acknowledged = [
        each.model_copy(update={"reason": disclosure.free_text(each.reason)})
        for each in settings.audit.acknowledged
    ]
    settings = settings.override("audit", notice=notice, acknowledged=acknowledged)
    return settings.override("report", disputes=disputes), disclosure


def read_content(
    settings: Settings, period: Period, disclosure: Disclosure, *, interim: bool = False
) -> tuple[Content, Studies]:
    """The content, and what its studies were made from."""
    # With the database closed, since a rollout takes minutes.
    listed = read_listed(settings, hurried=interim, erase=disclosure.free_text)
    with reading(settings) as connection:
        # A period with no start is split at its last month, to say what has changed.
        split = period.since or queries.value(connection, "matches/last_month", **period.days)
        audit = audit_up_to(connection, settings, period, before(split) if split else None)
        dice = read_audited_dice(connection) if settings.report.log else None
        ledger = build_ledger(connection, period)
        players = read_players(connection, period, audit, ledger)
        funnels = read_funnel_figures(connection, period, settings.audit.start, players)
        if disclosure.withheld:
            anonymiser = Anonymiser(settings, disclosure, audit, players)
            audit, ledger = anonymiser.audit(audit), anonymiser.ledger(ledger)
            players = [anonymiser.player(row) for row in players]
        found = read_studies(connection, settings, period, audit)
        content = Content(
            site=settings.site.name,
            verify_url=settings.site.verify_url,
            anonymised=settings.report.anonymise,
            period=period,
            audit_start=settings.audit.start,
            compared_with=split,
            audit=WordedAudit.of(audit),
            hindsight=count_in_hindsight(connection, period),
            long_runs=count_long_runs(connection, period),
            players=list(map(WordedPlayerRow.of, players)),
            aliases=_aliases(settings, disclosure),
            funnels=funnels,
            ledger=WordedLedger.of(ledger),
            studies=list(map(worded_study, found.studies)),
            props=build_props(connection, settings, period, listed),
            data=read_provenance(connection, settings, period, disclosure),
            origin=read_origin(connection),
            pace=read_pace(connection, settings, date.today()),
            dice=dice,
        )
    return content, found


def _aliases(settings: Settings, disclosure: Disclosure) -> dict[str, list[str]]:
    return {
        name: [each for each in spellings if each != name and each in disclosure.names]
        for name, spellings in settings.players.aliases.items()
        if name in disclosure.names
    }
