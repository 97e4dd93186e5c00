"""What the features' typed results have in common."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Result(BaseModel):
    """A field with `exclude=True` serves the sentences and the pages, and is not in the JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Worded(Result):
    """A result's subclass, in a feature's `words`, that adds the sentences of its JSON."""

    @classmethod
    def of(cls, numbers: object) -> Self:
        return cls.model_validate(numbers, from_attributes=True)
