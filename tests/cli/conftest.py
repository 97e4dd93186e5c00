import pytest

from pipeline.engine.analysis import analyse
from pipeline.ingest import ingest
from pipeline.settings import Settings
from tests.support.archive import contents
from tests.support.processes import MANY, MATCHES


@pytest.fixture(scope="session")
def undisturbed(gnubg, tmp_path_factory):
    """The contents of an archive of `MATCHES`, analysed."""
    settings = Settings(db=tmp_path_factory.mktemp("undisturbed") / "archive.duckdb")
    ingest(settings, MATCHES)
    analyse(settings)
    return contents(settings.db)


@pytest.fixture(scope="session")
def many_undisturbed(tmp_path_factory):
    """The contents of an archive of `MANY`."""
    db = tmp_path_factory.mktemp("many") / "archive.duckdb"
    ingest(Settings(db=db), MANY)
    return contents(db)
