"""The report's section on props and settlements, which `templates/props/section.html` shows."""

import os
import re
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection
from pydantic import BaseModel, ConfigDict, Field

from parsers.errors import ParseError, quote
from parsers.rules.met import MatchEquityTable, built_in_tables, load_met
from parsers.rules.position import Position, PositionError, away
from pipeline.errors import PipelineError
from pipeline.period import ALL_TIME, Period
from pipeline.props.disputes import Dispute, make_dispute
from pipeline.props.disputes_file import Entry, check_entry, read_disputes
from pipeline.props.nominations import Mistake, nominate
from pipeline.props.payouts import standing
from pipeline.props.position import PropError, adjust
from pipeline.props.referee import Referee
from pipeline.props.settlement import ROLLS, TABLE_CUBE, settle, situation
from pipeline.props.stored import find_position
from pipeline.props.terms import Prop, make_prop
from pipeline.settings import Settings

_MAX_DISPUTES = 40  # At about 12 kB each, they keep the page small.
_WITHHELD = "Write the report without `anonymise` to see why."
_MISTAKES = {
    "no double": "A missed double",
    "double": "A wrong double",
    "take": "A wrong take",
    "pass": "A wrong pass",
}


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class ShownProp(_Model):
    """A prop on the page. `mistake` is set for one that the archive nominated."""

    title: str
    prop: Prop
    mistake: Mistake | None = None
    position: Position = Field(exclude=True)
    board: str = Field(default="", exclude=True, description="SVG, which the report draws")

    def standing(self, needed: tuple[int, int]) -> str:
        """What a result of the game leaves each side needing."""
        return standing(needed, away(self.position))

    @property
    def cells(self) -> list[list[list[str]]]:
        return self.prop.cells


class SettlementRow(_Model):
    """What the underdog pays with `rolls` winning rolls of 36."""

    rolls: int
    chance: float
    exact: float
    rule_of_thumb: float
    relative_error: float
    all_gammons: float


class PropsSection(_Model):
    """The admin's disputes, the archive's nominations and the settlement table."""

    disputes: list[ShownProp]
    nominations: list[ShownProp]
    settlement_cube: int
    settlements: list[SettlementRow]
    has_engine: bool
    warnings: list[str]


def build_props(
    connection: DuckDBPyConnection, settings: Settings, period: Period = ALL_TIME
) -> PropsSection:
    """Build the section for the period's matches.

    A dispute that cannot be shown, or an engine that fails, is a warning and never an error.
    """
    warnings: list[str] = []
    with Referee(settings) as referee:
        disputes = _listed(connection, settings, referee, warnings)
        try:
            met = _table(settings, settings.analysis.met)
        except ParseError as error:
            warnings.append(f"No props are nominated. {_cause(error, settings)}")
            nominated = []
        else:
            nominated = nominate(connection, met, referee, period)
        nominations = [
            _shown(_MISTAKES[mistake.action], dispute, referee, mistake)
            for mistake, dispute in nominated
        ]
    if referee.executable and referee.problem:
        warnings.append(f"Some props lack the engine's view. {referee.problem}")
    return PropsSection(
        disputes=disputes,
        nominations=nominations,
        settlement_cube=TABLE_CUBE,
        settlements=[_settlement_row(rolls) for rolls in range(1, ROLLS // 2)],
        has_engine=referee.executable is not None,
        warnings=warnings,
    )


def _listed(
    connection: DuckDBPyConnection, settings: Settings, referee: Referee, warnings: list[str]
) -> list[ShownProp]:
    path, anonymise = settings.report.disputes, settings.report.anonymise
    if path is None:
        return []
    try:
        tables = read_disputes(path)
    except PipelineError as error:
        warnings.append(f"The disputes file cannot be read. {_cause(error, settings)}")
        return []
    shown = []
    for number, table in enumerate(tables[:_MAX_DISPUTES], 1):
        try:
            entry = check_entry(table)
            dispute = _dispute(connection, settings, entry, path.parent)
        except (PipelineError, ParseError, OSError) as error:
            place = f"Dispute {number}"
            if not anonymise:
                title = table.get("title") if isinstance(table, dict) else None
                place += f", {quote(title, 80)}," if isinstance(title, str) else ""
                place += f" in {path.name}"
            warnings.append(f"{place} is left out. {_cause(error, settings)}")
            continue
        # A title is free text, which can name anyone by any nickname, so none of it is kept.
        title = None if anonymise else entry.title
        shown.append(_shown(title or f"Dispute {number}", dispute, referee))
    if len(tables) > _MAX_DISPUTES:
        warnings.append(f"Only the first {_MAX_DISPUTES} of {len(tables)} disputes are shown.")
    return shown


def _dispute(
    connection: DuckDBPyConnection, settings: Settings, entry: Entry, folder: Path
) -> Dispute:
    position = find_position(
        settings,
        entry.position,
        entry.kind,
        entry.game,
        entry.turn,
        connection=connection,
        folder=folder,
    )
    table = entry.table or settings.analysis.met
    if entry.table and os.path.isfile(folder / entry.table):
        table = str((folder / entry.table).absolute())
    return make_dispute(
        entry.kind,
        adjust(position, entry.overrides),
        _table(settings, table),
        stake=entry.stake,
        plays=entry.plays,
        names=None if settings.report.anonymise else entry.sides,
        own_cube=entry.own_cube,
    )


def _table(settings: Settings, name: str) -> MatchEquityTable:
    """A table from a file is named after the file, which an anonymous report must not show."""
    met = load_met(name)
    if settings.report.anonymise and met.name not in built_in_tables():
        return replace(met, name="the site's own")
    return met


def _cause(error: Exception, settings: Settings) -> str:
    """The error as a sentence. In an anonymous report it quotes nothing from any file."""
    text = str(error)
    if settings.report.anonymise:
        if not isinstance(error, PropError | PositionError):
            return _WITHHELD
        text = re.sub(r'".*"', '"…"', text, flags=re.DOTALL)
    return f"Cause: {text.rstrip('.')}."


def _shown(
    title: str, dispute: Dispute, referee: Referee, mistake: Mistake | None = None
) -> ShownProp:
    return ShownProp(
        title=title,
        prop=make_prop(dispute, referee.opinion(dispute)),
        mistake=mistake,
        position=dispute.position,
    )


def _settlement_row(rolls: int) -> SettlementRow:
    result = settle(rolls, situation(TABLE_CUBE))
    assert result.rule_of_thumb is not None
    return SettlementRow(
        rolls=rolls,
        chance=result.chance,
        exact=result.amount,
        rule_of_thumb=result.rule_of_thumb.amount,
        relative_error=result.rule_of_thumb.relative_error,
        all_gammons=result.cases[-1].amount,
    )
