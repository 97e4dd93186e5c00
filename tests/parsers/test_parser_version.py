"""The parsers' version moves with what they read, and with nothing else."""

import hashlib
from pathlib import Path

from pipeline.ingest import ingest
from pipeline.settings import Settings
from pipeline.store.parser_version import PARSER_VERSION
from tests.support.archive import contents
from tests.support.paths import SAMPLES

READ_BY_VERSION = {1256210872: "8d8cebc057ff"}
"""Of files in every format: `cases` has the .xg, the .bgf and the text export."""


def test_a_change_in_what_is_read_raises_the_version(tmp_path):
    """If it fails, raise PARSER_VERSION and give the new digest here."""
    files = [
        *map(Path(__file__).with_name, ("quirks", "cases")),
        *sorted(SAMPLES.glob("*.mat"))[:3],
    ]
    ingest(Settings(db=tmp_path / "db"), [*files, *sorted(SAMPLES.glob("*.sgf"))[:10]])
    stored = contents(tmp_path / "db", ("matches", "games", "rolls"))
    assert hashlib.sha256(repr(stored).encode()).hexdigest()[:12] == READ_BY_VERSION[PARSER_VERSION]
