"""A small record beside the database. Losing it costs a reminder at most, so it fails no job."""

from contextlib import suppress
from typing import ClassVar, Self

from pydantic import BaseModel, ValidationError

from pipeline.files import write_whole
from pipeline.settings import Settings
from pipeline.store.files import beside


class Kept(BaseModel):
    suffix: ClassVar[str]

    @classmethod
    def load(cls, settings: Settings) -> Self:
        with suppress(OSError, ValidationError):
            return cls.model_validate_json(beside(settings.db, cls.suffix).read_bytes())
        return cls()

    def save(self, settings: Settings) -> None:
        path = beside(settings.db, self.suffix)
        with suppress(OSError):
            if self == type(self)():
                path.unlink(missing_ok=True)
            else:
                write_whole({path: self.model_dump_json().encode()}, settings.db)
