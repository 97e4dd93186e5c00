"""How a player's luck has run."""

from collections.abc import Sequence

from pydantic import computed_field

from pipeline.formats import one_in
from pipeline.result import Worded
from pipeline.stats.answers.ledger import Ledger, LedgerLine
from pipeline.stats.answers.players import PlayerRow
from pipeline.stats.audit.words.worded import WordedPlayerTest


class WordedLedgerLine(LedgerLine, Worded):
    @computed_field
    @property
    def rarity(self) -> str:
        way = "badly" if self.net_luck < 0 else "well"
        return f"{one_in(self.chance, 'player')} runs this {way}"


class WordedLedger(Ledger, Worded):
    players: Sequence[WordedLedgerLine]


class WordedPlayerRow(PlayerRow, Worded):
    ledger: WordedLedgerLine | None
    dice: WordedPlayerTest | None
