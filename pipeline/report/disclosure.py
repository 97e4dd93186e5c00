"""Look up whom and what the decision in `privacy` covers in this archive."""

from duckdb import DuckDBPyConnection

from pipeline.privacy import Disclosure, private_accounts
from pipeline.settings import Settings
from pipeline.store import queries
from pipeline.store.erased import ErasedNames, account_names


def read_disclosure(connection: DuckDBPyConnection, settings: Settings) -> Disclosure:
    erased, private = ErasedNames.load(connection), private_accounts(settings)
    chosen = {"names": sorted(private), "every": settings.report.anonymise}
    needed = erased.aliases or private or settings.report.anonymise
    stand_ins = dict(queries.rows(connection, "pages/stand_ins", **chosen)) if needed else {}
    return Disclosure.of(settings, account_names(connection), erased, stand_ins)
