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
from pipeline.settings import Settings
from pipeline.stats.audit import Audit
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.player import resolve_player
from pipeline.stats.study import Study, read_candidates, run_studies
from pipeline.stats.study.results import DiceTest
from pipeline.store.connection import reading
from pipeline.words.audit import near_miss
from pipeline.words.study_conclusion import CONTROL_NOTES


class Answer(NamedTuple):
    """The studies, and the players who narrow them. A name that is withheld is None."""

    players: list[str | None]
    without: list[str | None]
    studies: list[Study]


def read_studies(
    connection: DuckDBPyConnection, settings: Settings, period: Period, audit: Audit
) -> tuple[list[Study], pd.DataFrame]:
    """The report's studies, and the matches that were candidates for them."""
    control = _control(settings, is_needed=False)
    candidates = read_candidates(connection, period)
    return _studies(candidates, settings, audit, control), candidates


def answer_study(
    settings: Settings,
    period: Period,
    players: Sequence[str],
    without: Sequence[str],
    *,
    needs_control: bool,
) -> Answer:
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
        audit = audit_up_to(connection, settings, period, None)
    return Answer(
        players=[_shown(name, settings) for name in wanted],
        without=[_shown(name, settings) for name in unwanted],
        studies=_studies(candidates, settings, audit, control),
    )


def _studies(
    candidates: pd.DataFrame, settings: Settings, audit: Audit, control: dict[str, object]
) -> list[Study]:
    test = audit.test("worse-so-far")
    quoted = DiceTest(
        status=test.status,
        e_value=test.e_value,
        verdict=audit.verdict,
        has_luck=not test.is_weak,
        is_unusual=bool(near_miss(test)),
        explained_by=next(
            (each.explained_by for each in audit.findings if each.name == test.name), None
        ),
    )
    return [
        _renamed(study, lambda name: _shown(name, settings)).model_copy(
            update=control | {"dice_test": quoted}
        )
        for study in run_studies(candidates)
    ]


def _control(settings: Settings, *, is_needed: bool) -> dict[str, object]:
    """The fields of a Study that the control fills."""
    path = settings.study.control
    if path is None:
        return {}
    try:
        control = _read_control(path, settings)
    except PipelineError as error:
        if is_needed:
            raise
        return {
            "control_note": CONTROL_NOTES["unreadable"],
            "warnings": [f"The study has no control (`study.control`): {error}"],
        }
    if not control.n:
        return {
            "control_note": CONTROL_NOTES["empty"],
            "warnings": [
                f"The control {path} has no finished, analysed match. "
                "Run `pipeline ingest` and `pipeline analyse` on it."
            ],
        }
    if settings.db.exists() and path.samefile(settings.db):
        return {
            "control": control,
            "control_note": CONTROL_NOTES["same"],
            "warnings": [f"The control {path} is this archive itself."],
        }
    return {"control": control}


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


def _shown(name: str, settings: Settings) -> str | None:
    aliases = settings.players.by_spelling
    private = {aliases.get(each, each) for each in settings.players.private}
    return None if settings.report.anonymise or name in private else name


def _renamed(study: Study, shown: Callable[[str], str | None]) -> Study:
    player = study.dominant_player
    if player and player.name:
        player = player.model_copy(update={"name": shown(player.name)})
    return study.model_copy(update={"dominant_player": player})
