"""Take players' names out of the results, before any template or file sees them."""

import re
from collections.abc import Sequence
from itertools import count
from typing import TypeVar

from duckdb import DuckDBPyConnection

from pipeline.settings import Settings
from pipeline.stats.audit import Audit
from pipeline.stats.audit.results import Finding, Incident, PlayerTest
from pipeline.stats.ledger import Ledger, LedgerLine
from pipeline.stats.players import PlayerRow
from pipeline.store import queries

_WITHHELD = "(withheld)"
_FILE_NAME = r"\S+\.(?:sgf|mat|txt|csv|zip|gz|tar|toml|xml)\b"
_SHORTEST_INSIDE_A_WORD = 5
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
        self._secrets: set[str] = set()
        if audit.notice or any(finding.reason for finding in audit.findings):
            self._secrets = _names(connection, settings)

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
        if not text:
            return text
        folded = text.casefold()
        present = sorted((name for name in self._secrets if name.casefold() in folded), key=len)
        patterns = [
            re.escape(name)
            if len(name) >= _SHORTEST_INSIDE_A_WORD
            else rf"(?<![a-z]){re.escape(name)}(?![a-z])"
            for name in reversed(present)
        ]
        pattern = "|".join([_FILE_NAME, *patterns])
        return re.sub(pattern, _WITHHELD, text, flags=re.IGNORECASE)


def _names(connection: DuckDBPyConnection, settings: Settings) -> set[str]:
    """Every name of a player or a file that the archive or the settings know."""
    names = set(queries.column(connection, "players/secrets"))
    names |= {member.name for member in settings.audit.group}
    for player, spellings in settings.players.aliases.items():
        names |= {player, *spellings}
    return names - {""}
