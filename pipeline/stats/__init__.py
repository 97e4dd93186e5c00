"""The study, the audit and the ledger: tables in, typed results out."""

from pydantic import BaseModel, ConfigDict


class Result(BaseModel):
    """A field with `exclude=True` serves the sentences and the pages, and is not in the JSON."""

    model_config = ConfigDict(frozen=True)
