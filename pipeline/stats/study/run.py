"""The studies that `stats` and the report show, each with the audit's test and the control."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb
import pandas as pd
from duckdb import DuckDBPyConnection

from parsers.errors import quote
from pipeline.errors import DamageError, PipelineError, StoreError
from pipeline.period import Period
from pipeline.privacy import public_name
from pipeline.settings import Settings
from pipeline.stats.answers.player import resolve_player
from pipeline.stats.audit import outcomes
from pipeline.stats.audit.results import Audit
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.study.analysis import run_studies
from pipeline.stats.study.results import ControlFlaw, DiceTest, Study
from pipeline.stats.study.table import read_candidates
from pipeline.store.connection import reading


class Studies(NamedTuple):
    """One for each source, and the players who narrow them. A name that is withheld is None."""

    studies: list[Study]
    candidates: pd.DataFrame
    warnings: list[str]
    """For the admin alone, since they name files."""
    players: Sequence[str | None] = ()
    without: Sequence[str | None] = ()


class _Control(NamedTuple):
    study: Study | None = None
    flaw: ControlFlaw | None = None
    warning: str | None = None


def read_studies(
    connection: DuckDBPyConnection, settings: Settings, period: Period, audit: Audit
) -> Studies:
    """The report's."""
    control = _control(settings, is_needed=False)
    return _studies(read_candidates(connection, period), settings, audit, control)


def narrowed_studies(
    settings: Settings,
    period: Period,
    players: Sequence[str],
    without: Sequence[str],
    *,
    needs_control: bool,
) -> Studies:
    """Raises PipelineError for an unknown player, and for a needed control that cannot be read."""
    control = _control(settings, is_needed=needs_control)
    with reading(settings) as connection:
        wanted, unwanted = (
            list(dict.fromkeys(resolve_player(connection, settings, name) for name in names))
            for names in (players, without)
        )
        if both := set(wanted) & set(unwanted):
            raise PipelineError(f"{quote(min(both))} is given to both --player and --without.")
        candidates = read_candidates(connection, period, wanted, unwanted)
        audit = audit_up_to(connection, settings, period)
    return _studies(candidates, settings, audit, control)._replace(
        players=[public_name(settings, name) for name in wanted],
        without=[public_name(settings, name) for name in unwanted],
    )


def _studies(
    candidates: pd.DataFrame, settings: Settings, audit: Audit, control: _Control
) -> Studies:
    added = {"dice_test": _dice_test(audit), "control": control.study, "control_flaw": control.flaw}
    studies = [
        _renamed(study, lambda name: public_name(settings, name)).model_copy(update=added)
        for study in run_studies(candidates)
    ]
    return Studies(studies, candidates, [control.warning] if control.warning else [])


def _dice_test(audit: Audit) -> DiceTest:
    test = audit.test("worse-so-far")
    cause = next((each.explained_by for each in audit.findings if each.name == test.name), None)
    outcome = outcomes.outcome_without_alarm(test)
    if test.alarm:
        outcome = "side effect" if cause else "fault"
    return DiceTest(
        status=test.status,
        e_value=test.e_value,
        verdict=audit.verdict,
        outcome=outcome,
        could_hide=None if test.alarm else outcomes.could_hide(test),
        unit=test.unit,
        rolls=test.chances,
        has_luck=not test.is_weak,
        is_unusual=test.misses_fair_rate,
        explained_by=cause,
    )


def _control(settings: Settings, *, is_needed: bool) -> _Control:
    path = settings.study.control
    if path is None:
        return _Control()
    try:
        control = _read_control(path, settings)
    except PipelineError as error:
        if is_needed:
            raise
        return _Control(None, "unreadable", f"The study has no control (`study.control`): {error}")
    if not control.n:
        warning = (
            f"The control {path} has no finished, analysed match. "
            "Run `pipeline ingest` and `pipeline analyse` on it."
        )
        return _Control(None, "empty", warning)
    if settings.db.exists() and path.samefile(settings.db):
        return _Control(control, "same", f"The control {path} is this archive itself.")
    return _Control(control)


def _read_control(path: Path, settings: Settings) -> Study:
    """Of all its logged matches, or else its results tables. Our aliases do not apply to it."""
    try:
        if not path.is_file():
            raise StoreError(
                f"there is no control database at {path}. "
                "Make one with `pipeline simulate`, `ingest` and `analyse`."
            )
        with reading(Settings(db=path, study=settings.study)) as connection:
            candidates = read_candidates(connection)
    except DamageError as error:
        raise StoreError(f"the control {path} is damaged, or is no database.") from error
    except (duckdb.Error, OSError) as error:
        raise StoreError(f"cannot read {path}: {str(error).splitlines()[0]}") from error
    studies = run_studies(candidates)
    return _renamed(next((each for each in studies if each.n), studies[0]), lambda _: None)


def _renamed(study: Study, shown: Callable[[str], str | None]) -> Study:
    player = study.dominant_player
    if player and player.name:
        player = player.model_copy(update={"name": shown(player.name)})
    return study.model_copy(update={"dominant_player": player})
