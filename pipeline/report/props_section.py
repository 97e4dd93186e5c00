"""The report's section on props and settlements, which `templates/props/section.html` shows."""

from duckdb import DuckDBPyConnection

from parsers.errors import ParseError
from pipeline.period import ALL_TIME, Period
from pipeline.props.nominations import nominate
from pipeline.props.referee import Referee
from pipeline.props.rollouts import KeptRollouts
from pipeline.props.settlement import ROLLS, TABLE_CUBE, settle, situation
from pipeline.props.words.nominations import title
from pipeline.props.words.prop import make_prop
from pipeline.props.words.shown import ShownProp, with_anchors
from pipeline.report.listed_disputes import Listed, cause, read_listed, shown_table
from pipeline.result import Result
from pipeline.settings import Settings


class SettlementRow(Result):
    """What the underdog pays with `rolls` winning rolls of 36."""

    rolls: int
    chance: float
    exact: float
    rule_of_thumb: float
    relative_error: float
    all_gammons: float


class PropsSection(Result):
    """The admin's disputes, the archive's nominations and the settlement table."""

    disputes: list[ShownProp]
    nominations: list[ShownProp]
    settlement_cube: int
    settlements: list[SettlementRow]
    has_engine: bool
    warnings: list[str]


def build_props(
    connection: DuckDBPyConnection,
    settings: Settings,
    period: Period = ALL_TIME,
    listed: Listed | None = None,
) -> PropsSection:
    """Build the section for the period's matches.

    A dispute that cannot be shown, or an engine that fails, is a warning and never an error.
    """
    listed = listed or read_listed(settings)
    shown, warnings = list(listed.props), list(listed.warnings)
    with Referee(settings, kept=KeptRollouts(settings.db), hurried=listed.hurried) as referee:
        referee.problem = referee.problem or listed.engine_problem
        try:
            met = shown_table(settings.analysis.met)
        except ParseError as error:
            warnings.append(f"No props are nominated. {cause(error)}")
        else:
            shown += [
                ShownProp(
                    title=title(dispute),
                    prop=make_prop(dispute, referee.opinion(dispute)),
                    mistake=mistake,
                    position=dispute.position,
                )
                for mistake, dispute in nominate(connection, met, referee, period)
            ]
    if referee.executable and referee.problem:
        warnings.append(f"Some props lack the engine's view. {referee.problem}")
    shown = with_anchors(shown)
    return PropsSection(
        disputes=shown[: len(listed.props)],
        nominations=shown[len(listed.props) :],
        settlement_cube=TABLE_CUBE,
        settlements=[_settlement_row(rolls) for rolls in range(1, ROLLS // 2)],
        has_engine=referee.executable is not None,
        warnings=warnings,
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
