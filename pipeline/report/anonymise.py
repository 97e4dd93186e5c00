"""Take the withheld players' names out of the results, before any template or file sees them."""

from collections.abc import Sequence
from itertools import count
from typing import TypeVar

from pipeline.privacy import Disclosure, pseudonym
from pipeline.settings import Settings
from pipeline.stats.answers.ledger import Ledger, LedgerLine
from pipeline.stats.answers.players import PlayerRow
from pipeline.stats.audit.evidence import PlayerTest
from pipeline.stats.audit.results import Audit, Finding, Incident

_Found = TypeVar("_Found", Finding, Incident)


class Anonymiser:
    """Calls each withheld player by the audit's number, which stays from night to night."""

    def __init__(
        self, settings: Settings, disclosure: Disclosure, audit: Audit, players: Sequence[PlayerRow]
    ) -> None:
        self._settings, self._public = settings, disclosure.names
        self._numbers = {test.name: test.number for test in audit.players}
        unused = count(max(self._numbers.values(), default=0) + 1)
        for row in players:
            if row.name not in self._numbers:
                self._numbers[row.name] = next(unused)

    def audit(self, audit: Audit) -> Audit:
        return audit.model_copy(
            update={
                "players": [self._test(test) for test in audit.players],
                "findings": [self._found(finding) for finding in audit.findings],
                "incidents": [self._found(incident) for incident in audit.incidents],
            }
        )

    def ledger(self, ledger: Ledger) -> Ledger:
        """The withheld come last, since their place could tell their names."""
        named = [line for line in ledger.players if line.player in self._public]
        withheld = [line for line in ledger.players if line.player not in self._public]
        withheld.sort(key=lambda line: self._numbers[line.player])
        return ledger.model_copy(update={"players": [*named, *map(self._line, withheld)]})

    def player(self, row: PlayerRow) -> PlayerRow:
        line, test = row.ledger and self._line(row.ledger), row.dice and self._test(row.dice)
        return row.model_copy(update={"name": self._alias(row.name), "ledger": line, "dice": test})

    def _alias(self, name: str) -> str:
        return name if name in self._public else pseudonym(self._settings, self._numbers[name])

    def _test(self, test: PlayerTest) -> PlayerTest:
        return test.model_copy(update={"name": self._alias(test.name)})

    def _line(self, line: LedgerLine) -> LedgerLine:
        return line.model_copy(update={"player": self._alias(line.player)})

    def _found(self, found: _Found) -> _Found:
        if isinstance(found.subject, PlayerTest):
            return found.model_copy(update={"subject": self._test(found.subject)})
        return found
