"""Take players' names out of the results, before any template or file sees them."""

import re
from collections.abc import Sequence
from itertools import count
from typing import TypeVar

from duckdb import DuckDBPyConnection

from pipeline.privacy import WITHHELD
from pipeline.scrubber import Scrubber
from pipeline.settings import Settings
from pipeline.stats.answers.ledger import Ledger, LedgerLine
from pipeline.stats.answers.players import PlayerRow
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Audit, Finding, Incident
from pipeline.store import queries

_FILE_NAME = r"\S+\.(?:sgf|mat|txt|csv|zip|gz|tar|toml|xml)\b"
_Found = TypeVar("_Found", Finding, Incident)


class Anonymiser:
    """Calls each player by the audit's number, which stays the same from night to night."""

    def __init__(
        self,
        connection: DuckDBPyConnection,
        settings: Settings,
        audit: Audit,
        players: Sequence[PlayerRow],
    ) -> None:
        self._numbers = {test.name: test.number for test in audit.players}
        unused = count(max(self._numbers.values(), default=0) + 1)
        for row in players:
            if row.name not in self._numbers:
                self._numbers[row.name] = next(unused)
        has_text = audit.notice or any(finding.reason for finding in audit.findings)
        self._scrubber = withholding(connection, settings) if has_text else Scrubber()

    def audit(self, audit: Audit) -> Audit:
        return audit.model_copy(
            update={
                "players": [self._test(test) for test in audit.players],
                "findings": [self._found(finding) for finding in audit.findings],
                "incidents": [self._found(incident) for incident in audit.incidents],
                "notice": self._text(audit.notice),
            }
        )

    def ledger(self, ledger: Ledger) -> Ledger:
        lines = sorted(ledger.players, key=lambda line: self._numbers[line.player])
        return ledger.model_copy(update={"players": [self._line(line) for line in lines]})

    def player(self, row: PlayerRow) -> PlayerRow:
        line, test = row.ledger and self._line(row.ledger), row.dice and self._test(row.dice)
        return row.model_copy(update={"name": self._alias(row.name), "ledger": line, "dice": test})

    def _alias(self, name: str) -> str:
        return f"Player {self._numbers[name]}"

    def _test(self, test: PlayerTest) -> PlayerTest:
        return test.model_copy(update={"name": self._alias(test.name)})

    def _line(self, line: LedgerLine) -> LedgerLine:
        return line.model_copy(update={"player": self._alias(line.player)})

    def _found(self, found: _Found) -> _Found:
        if isinstance(found.subject, PlayerTest):
            found = found.model_copy(update={"subject": self._test(found.subject)})
        return found.model_copy(update={"reason": self._text(found.reason)})

    def _text(self, text: str | None) -> str | None:
        """The admin's notice and reasons are free text."""
        return text and self._scrubber.scrub(re.sub(_FILE_NAME, WITHHELD, text, flags=re.I))


def withholding(connection: DuckDBPyConnection, settings: Settings) -> Scrubber:
    """For the private players and, in an anonymous report, for every known player and file."""
    names = set(settings.players.private)
    if settings.report.anonymise:
        names.update(queries.column(connection, "players/secrets"))
        names.update(queries.column(connection, "status/removed_players"))
        names.update(member.name for member in settings.audit.group)
        names.update(settings.players.aliases, settings.players.by_spelling)
    return Scrubber.standing_for(WITHHELD, names - {""})
