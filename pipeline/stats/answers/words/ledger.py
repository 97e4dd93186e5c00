"""How a player's luck has run."""

from collections.abc import Sequence

from pydantic import computed_field

from pipeline.answer import Line
from pipeline.formats import one_in
from pipeline.result import Worded
from pipeline.stats.answers.ledger import Ledger, LedgerLine
from pipeline.stats.answers.players import PlayerRow
from pipeline.stats.answers.words.causes import luck_line
from pipeline.stats.answers.words.own_dice import LABELS
from pipeline.stats.answers.words.sides import FIGURES, count_line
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

    @property
    def dice_label(self) -> str:
        return LABELS[self.own_dice]

    @property
    def luck_line(self) -> str | None:
        return luck_line(self.wins, self.points)

    @property
    def funnel_lines(self) -> dict[str, Line]:
        """Their dot in each funnel, by its question."""
        figures = {"doubles": self.doubles, "entry": self.entries, "shots": self.shots}
        labels = (FIGURES[name] for name in ("doubles", "entries", "shots"))
        return {
            question: count_line(label, figure)
            for (question, figure), label in zip(figures.items(), labels, strict=True)
        }
