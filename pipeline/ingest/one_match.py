"""The match that a file holds, for a command that is about one match."""

from pathlib import Path

from pipeline.errors import PipelineError
from pipeline.ingest.lookup import read_file
from pipeline.ingest.summary import FileMessage
from pipeline.settings import Settings
from pipeline.store.rows import Rows


def rows_of_one_match(settings: Settings, path: Path) -> Rows:
    """Raises PipelineError unless the file holds exactly one."""
    batch = read_file(settings, path)
    count = len({row["match_id"] for row in batch.rows.small.get("stored_matches", ())})
    if count > 1:
        raise PipelineError(
            f"{path} holds {count} matches. Run `pipeline ingest` on it, then ask again for ids."
        )
    if not count:
        refusals = (FileMessage(f.path, f.line, f.message) for f in batch.files if f.message)
        raise PipelineError(str(next(refusals, f"{path}: the file holds no match with rolls")))
    return batch.rows
