"""Review a match by its id or its file, without changing the archive.

A match that is not stored, or not yet analysed, goes through a scratch database of its own.
"""

import tempfile
from pathlib import Path

from parsers.errors import quote
from parsers.sgf.writer import write_sgf
from pipeline.engine.analysis import analyse
from pipeline.engine.process import find_engine
from pipeline.errors import EngineError, PipelineError
from pipeline.ingest import ingest
from pipeline.ingest.lookup import stored_ids
from pipeline.settings import Settings
from pipeline.stats.ledger import Scale, luck_scale
from pipeline.stats.match import MatchReview, review_match
from pipeline.store.connection import reading
from pipeline.store.matches import load_match

_LISTED_IDS = 10


def look_up_match(settings: Settings, target: str) -> MatchReview:
    """`target` is a match file, or else a match id. Raises PipelineError."""
    path = Path(target)
    if path.is_dir():
        raise PipelineError(f"{target} is not a match file or a match id. Name one file.")
    if not path.exists():
        if path.suffix or path.name != target:
            raise PipelineError(f"{target}: no such file")
        return _stored(settings, target.strip().lower())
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
    with tempfile.TemporaryDirectory(prefix="pipeline-match-") as folder:
        review = _in_scratch(settings, path, Path(folder), scale)
    return review.model_copy(update={"is_stored": False})


def _stored(settings: Settings, match_id: str) -> MatchReview:
    with reading(settings) as connection:
        match = load_match(connection, match_id)
        scale = luck_scale(connection)
        review = review_match(connection, match_id, scale)
        query = "select analysis from matches where match_id = ?"
        is_waiting = connection.execute(query, [match_id]).fetchall() == [("waiting",)]
    # Errors that came with the file may be deeper than ours would be, so those are kept.
    if not is_waiting or review.plies is not None or not find_engine(settings.analysis.gnubg):
        return review
    with tempfile.TemporaryDirectory(prefix="pipeline-match-") as folder:
        path = Path(folder, "match.sgf")
        path.write_text(write_sgf(match), encoding="utf-8")
        analysed = _in_scratch(settings, path, Path(folder), scale)
    kept = ("match_id", "started_at", "ending")
    return analysed.model_copy(update={name: getattr(review, name) for name in kept})


def _in_scratch(settings: Settings, path: Path, folder: Path, scale: Scale | None) -> MatchReview:
    here = settings.analysis.model_copy(update={"jobs": 1, "scheduler": None, "budget": None})
    scratch = settings.model_copy(update={"db": folder / "scratch.duckdb", "analysis": here})
    rejections = ingest(scratch, [path]).rejections
    with reading(scratch) as connection:
        ids = [
            match_id for (match_id,) in connection.sql("select match_id from matches").fetchall()
        ]
        reasons = connection.sql("select max(message) from files").fetchall()
    if len(ids) > 1:
        raise PipelineError(
            f"{path} holds {len(ids)} matches. Run `pipeline ingest` on it, then ask again for ids."
        )
    if not ids:
        reason = f"{path}: {reasons[0][0] or 'the file holds no match with rolls'}"
        raise PipelineError(str(rejections[0]) if rejections else reason)
    try:
        problems = [
            f"The engine failed: {quote(f.message, 200)}" for f in analyse(scratch).failures
        ]
    except EngineError as error:
        problems = [str(error)]
    with reading(scratch) as connection:
        review = review_match(connection, ids[0], scale)
    return review.model_copy(update={"notes": [*review.notes, *problems]})
