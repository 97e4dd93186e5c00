"""Everything that a report says, read from the archive in one sitting."""

from datetime import date, datetime

import pandas as pd
from duckdb import DuckDBPyConnection
from pydantic import BaseModel

from pipeline.report.anonymise import Anonymiser
from pipeline.report.periods import Period
from pipeline.report.players import PlayerRow, read_players
from pipeline.report.props import PropsSection, build_props
from pipeline.report.provenance import Provenance, read_provenance
from pipeline.settings import Settings
from pipeline.stats.audit import Audit, run_audit
from pipeline.stats.hindsight import Hindsight, count_in_hindsight
from pipeline.stats.ledger import Ledger, build_ledger
from pipeline.stats.streaks import LongRuns, count_long_runs
from pipeline.stats.study import Study, read_candidates, run_studies
from pipeline.store.connection import reading


class Content(BaseModel):
    """What the templates get as `report`, and what results.json holds."""

    site: str | None
    verify_url: str | None
    anonymised: bool
    period: Period
    audit_start: date | None
    compared_with: date | None
    """`audit.previous` covers the matches before this day."""
    audit: Audit
    hindsight: Hindsight
    long_runs: list[LongRuns]
    players: list[PlayerRow]
    ledger: Ledger
    studies: list[Study]
    props: PropsSection
    data: Provenance


def read_content(settings: Settings, period: Period) -> tuple[Content, pd.DataFrame]:
    """The content, and the matches that were candidates for the study."""
    start, end = period.start, period.end
    with reading(settings) as connection:
        previous_until = start or _start_of_last_month(connection, end)
        audit = run_audit(connection, settings, until=end, previous_until=previous_until)
        ledger = build_ledger(connection, since=start, until=end)
        players = read_players(connection, period, audit, ledger)
        if settings.report.anonymise:
            anonymiser = Anonymiser(connection, settings, audit, players)
            audit, ledger = anonymiser.audit(audit), anonymiser.ledger(ledger)
            players = [anonymiser.player(row) for row in players]
        content = Content(
            site=settings.site.name,
            verify_url=settings.site.verify_url,
            anonymised=settings.report.anonymise,
            period=period,
            audit_start=settings.audit.start,
            compared_with=previous_until.date() if previous_until else None,
            audit=audit,
            hindsight=count_in_hindsight(connection, period.since, period.until),
            long_runs=count_long_runs(connection, since=start, until=end),
            players=players,
            ledger=ledger,
            studies=[],
            props=build_props(connection, settings, since=start, until=end),
            data=read_provenance(connection, settings, period),
        )
        candidates = read_candidates(connection, period.since, period.until)
    return content.model_copy(update={"studies": run_studies(candidates)}), candidates


def _start_of_last_month(connection: DuckDBPyConnection, end: datetime | None) -> datetime | None:
    """Where a period with no start is split, to say what has changed."""
    start: datetime | None = connection.execute(
        """select date_trunc('month', max(started_at))::timestamp from stored_matches
           where $end::timestamp is null or started_at < $end::timestamp""",
        {"end": end},
    ).fetchall()[0][0]
    return start
