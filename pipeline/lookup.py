"""Review a match by its id or its file, without changing the archive.

A match that is not stored, or not yet analysed, is reviewed in an archive of its own, in memory.
"""

from pathlib import Path

from parsers.rules.met import load_met
from pipeline.engine.jobs import analyse_here
from pipeline.engine.process import find_engine
from pipeline.errors import PipelineError
from pipeline.ingest.lookup import stored_ids
from pipeline.ingest.one_match import rows_of_one_match
from pipeline.settings import Settings
from pipeline.stats.answers.ledger import Scale, luck_scale
from pipeline.stats.answers.match import MatchReview, review_match
from pipeline.store import queries, sums
from pipeline.store.connection import in_memory, reading
from pipeline.store.matches import load_match, match_key
from pipeline.store.rows import Rows, to_rows
from pipeline.store.tables import insert_matches, update_analysis

_LISTED_IDS = 10


def look_up_match(settings: Settings, target: str) -> MatchReview:
    """`target` is a match file, a match id or the site's own number. Raises PipelineError."""
    path = Path(target)
    if path.is_dir():
        raise PipelineError(f"{target} is not a match file or a match id. Name one file.")
    if not path.exists():
        if (path.suffix or path.name != target) and not _is_site_number(settings, target):
            raise PipelineError(f"{target}: no such file")
        return _stored(settings, target)
    ids = stored_ids(settings, path)
    if len(ids) > 1:
        listed = ", ".join(ids[:_LISTED_IDS]) + (", …" if len(ids) > _LISTED_IDS else "")
        raise PipelineError(f"{path} holds {len(ids)} matches. Name one by its id: {listed}")
    if ids:
        return _stored(settings, ids[0])
    scale = None
    if settings.db.exists():
        with reading(settings) as connection:
            scale = luck_scale(connection)
    review = _analyse_and_review(settings, rows_of_one_match(settings, path), scale)
    return review.model_copy(update={"is_stored": False})


def _is_site_number(settings: Settings, text: str) -> bool:
    if not settings.db.exists():
        return False
    with reading(settings) as connection:
        return bool(queries.rows(connection, "matches/key", match_id=text))


def _stored(settings: Settings, match_id: str) -> MatchReview:
    with reading(settings) as connection:
        scale = luck_scale(connection)
        review = review_match(connection, match_id, scale)
        match_id, key = review.match_id, match_key(connection, review.match_id)
        is_waiting = queries.value(connection, "matches/analysis", key=key) == "waiting"
        # Errors that came with the file may be deeper than ours would be, so those are kept.
        if not is_waiting or review.plies is not None or not find_engine(settings.analysis.gnubg):
            return review
        rows = to_rows([load_match(connection, match_id)], load_met(settings.analysis.met))
    stored = {"match_id": match_id, "seed_check": review.seed_check}
    return _analyse_and_review(settings, rows, scale).model_copy(update=stored)


def _analyse_and_review(settings: Settings, rows: Rows, scale: Scale | None) -> MatchReview:
    with in_memory(settings) as connection:
        insert_matches(connection, rows, leave_out=range(1, rows.count))
        ((key, match_id),) = queries.rows(connection, "matches/ids")
        match = load_match(connection, match_id)
        problem = analyse_here(settings, match)
        update_analysis(connection, {key: match}, load_met(settings.analysis.met))
        sums.refresh(connection)
        review = review_match(connection, match_id, scale)
    return review.model_copy(update={"engine_problem": problem})
