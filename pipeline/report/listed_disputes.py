"""The disputes that the admin lists for the report, as finished props."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from parsers.errors import ParseError, quote
from parsers.rules.met import MatchEquityTable, built_in_tables, load_met
from pipeline.errors import PipelineError
from pipeline.props.disputes import Dispute, make_dispute
from pipeline.props.disputes_file import DisputeEntry, check_entry, read_disputes
from pipeline.props.position import adjust
from pipeline.props.referee import Referee
from pipeline.props.rollouts import KeptRollouts, ask_for_rollout
from pipeline.props.stored import choose_plays, find_position
from pipeline.props.words.prop import make_prop
from pipeline.props.words.shown import ShownProp
from pipeline.settings import Settings

_MAX_DISPUTES = 40  # At about 12 kB each, they keep the page small.


@dataclass
class Listed:
    props: list[ShownProp] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    engine_problem: str | None = None
    hurried: bool = False
    """The report must not wait for the engine to play games."""


def read_listed(
    settings: Settings, *, hurried: bool = False, erase: Callable[[str], str] = str
) -> Listed:
    """What cannot be shown is a warning. Call it with the database closed: rollouts take long.

    `erase` takes what may not be published out of the titles and sides.
    """
    path, anonymise = settings.report.disputes, settings.report.anonymise
    listed = Listed(hurried=hurried)
    if path is None:
        return listed
    try:
        tables = read_disputes(path, settings.ingest.encoding)
    except PipelineError as error:
        listed.warnings.append(f"The disputes file cannot be read. {cause(error)}")
        return listed
    with Referee(settings, kept=KeptRollouts(settings.db), hurried=hurried) as referee:
        for number, table in enumerate(tables[:_MAX_DISPUTES], 1):
            try:
                entry = _without_names(check_entry(table), erase)
                trials = ask_for_rollout(entry.rollout, entry.seed)
                dispute = _dispute(settings, entry, path.parent, referee)
            except (PipelineError, ParseError, OSError) as error:
                title = table.get("title") if isinstance(table, dict) else None
                called = f", {quote(title, 80)}," if isinstance(title, str) else ""
                listed.warnings.append(
                    f"Dispute {number}{called} in {path.name} is left out. {cause(error)}"
                )
                continue
            # A title is free text, which can name anyone by any nickname, so none of it is kept.
            title = (None if anonymise else entry.title) or f"Dispute {number}"
            prop = make_prop(dispute, referee.opinion(dispute, trials))
            listed.props.append(ShownProp(title=title, prop=prop, position=dispute.position))
    if len(tables) > _MAX_DISPUTES:
        listed.warnings.append(
            f"Only the first {_MAX_DISPUTES} of {len(tables)} disputes are shown."
        )
    if referee.not_kept:
        listed.warnings.append(
            "A rollout cannot be kept beside the database, so the next report will repeat it. "
            f"Cause: {referee.not_kept}."
        )
    listed.engine_problem = referee.problem
    return listed


def _without_names(entry: DisputeEntry, erase: Callable[[str], str]) -> DisputeEntry:
    title, sides = (
        entry.title and erase(entry.title),
        entry.sides and tuple(map(erase, entry.sides)),
    )
    return entry.model_copy(update={"title": title, "sides": sides})


def _dispute(settings: Settings, entry: DisputeEntry, folder: Path, referee: Referee) -> Dispute:
    found = find_position(
        settings, entry.position, entry.kind, entry.game, entry.turn, folder=folder
    )
    table = entry.table or settings.analysis.met
    if entry.table and os.path.isfile(folder / entry.table):
        table = str((folder / entry.table).absolute())
    position, met = adjust(found.position, entry.overrides), shown_table(table)
    plays, origin = choose_plays(entry.kind, found, position, entry.plays, met, referee)
    return make_dispute(
        entry.kind,
        position,
        met,
        stake=entry.stake,
        plays=plays,
        names=None if settings.report.anonymise else entry.sides,
        own_cube=entry.own_cube,
        origin=origin,
    )


def shown_table(name: str) -> MatchEquityTable:
    """A table from a file is named after the file, which a report must not show."""
    met = load_met(name)
    return met if met.name in built_in_tables() else replace(met, name="the site's own")


def cause(error: Exception) -> str:
    """The error as a sentence, which is for the admin: see `privacy.public_warning`."""
    return f"Cause: {str(error).rstrip('.')}."
