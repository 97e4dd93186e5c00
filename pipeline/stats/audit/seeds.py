"""What the matches that were checked against their seeds add to the verdict."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from pipeline.period import Period
from pipeline.seeds.stored import count_seeds
from pipeline.seeds.verification import SeedCount, SeedFault
from pipeline.settings import AuditSettings
from pipeline.stats.audit.replays import acknowledgement


@dataclass(frozen=True)
class SeedEvidence:
    count: SeedCount | None
    faults: list[tuple[SeedFault, str | None]]
    """Each with the admin's reason, if it is acknowledged."""

    def needs_review(self, period: Period) -> bool:
        """Whether a fault stands open in the matches up to the period's end, or an undated one."""
        return any(
            reason is None and not (fault.day and period.until and fault.day > period.until)
            for fault, reason in self.faults
        )


def weigh_seeds(
    connection: DuckDBPyConnection, settings: AuditSettings, period: Period
) -> SeedEvidence:
    """A seed that does not fit its match is no fault: a wrong seed says nothing about the dice."""
    count = count_seeds(connection, settings.start, period.until)
    faults = [
        (fault, acknowledgement(settings.acknowledged, (fault.name,), fault.day))
        for fault in (count.faults if count else ())
    ]
    return SeedEvidence(count, faults)
