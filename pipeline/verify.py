"""Compare one match, by its file or its id, with a seed, without changing the archive."""

import re
from collections.abc import Sequence
from pathlib import Path

from parsers.errors import ParseError
from parsers.limits import MAX_FILE_BYTES
from parsers.refusals import too_large
from parsers.rules.model import Match
from parsers.seeds.schemes import SCHEMES, Seed, read_seed, scheme_name
from parsers.text import decode
from pipeline.errors import PipelineError
from pipeline.ingest.lookup import stored_ids
from pipeline.ingest.one_match import rows_of_one_match
from pipeline.ingest.summary import FileMessage
from pipeline.seeds.compare import compare
from pipeline.seeds.stored import seed_checks
from pipeline.seeds.verification import Verification
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.connection import in_memory, reading
from pipeline.store.matches import load_match, load_matches, match_key
from pipeline.store.tables import insert_matches


def given_seed(
    scheme: str, seed: str, commitment: str, contributions: Sequence[str], offset: int
) -> Seed:
    """A seed from the command line, where a listing is a file's name. Raises ParseError."""
    others = commitment, contributions, str(offset)
    if not SCHEMES[scheme_name(scheme)].is_listing or _is_typed_dice(seed):
        return read_seed(scheme, seed, *others)
    with open(seed, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    try:
        if len(data) > MAX_FILE_BYTES:
            raise too_large(b"")
        return read_seed(scheme, decode(data), *others)
    except ParseError as error:
        raise PipelineError(str(FileMessage(seed, error.line, error.cause))) from None


def _is_typed_dice(text: str) -> bool:
    return re.fullmatch(r"[1-6][-, ]?[1-6](?:[-, ]+[1-6][-, ]?[1-6])+", text.strip()) is not None


def verify_match(
    settings: Settings, target: str, seed: Seed | None
) -> tuple[Verification, tuple[str, str]]:
    """The result and the players. Without a seed, the stored one is used. Raises PipelineError.

    With a seed, a file is judged as it stands, whatever the archive holds of its match.
    """
    path = Path(target)
    if path.is_dir():
        raise PipelineError(f"{target} is not a match file or a match id. Name one file.")
    if not path.exists() and (path.suffix or path.name != target):
        raise PipelineError(f"{target}: no such file")
    if path.exists() and seed:
        match = _match_in(settings, path)
        return compare(match, seed)[0], match.header.players
    ids = stored_ids(settings, path) if path.exists() else [target]
    if len(ids) != 1:
        raise PipelineError(
            f"{target} is not one stored match. Give --scheme and --seed, or an id."
        )
    with reading(settings) as connection:
        match = load_match(connection, ids[0])
        if seed:
            return compare(match, seed)[0], match.header.players
        match_id = queries.value(connection, "seeds/match_id", key=match_key(connection, ids[0]))
        check = seed_checks(connection, [match_id]).get(match_id)
    if check is None:
        raise PipelineError(
            f"match {match_id} has no stored seed. Give --scheme and --seed, "
            "or ingest a table of seeds."
        )
    return check, match.header.players


def _match_in(settings: Settings, path: Path) -> Match:
    rows = rows_of_one_match(settings, path)
    with in_memory(settings) as connection:
        key = insert_matches(connection, rows, leave_out=range(1, rows.count))
        return load_matches(connection, [key])[key]
