"""The admin's file of disputes: one `[[dispute]]` table each."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictFloat,
    StrictInt,
    StringConstraints,
    ValidationError,
)

from parsers.errors import quote
from parsers.limits import MAX_NAME_CHARS
from pipeline.errors import SettingsError
from pipeline.props.disputes import Kind
from pipeline.props.position import Overrides
from pipeline.settings import explain, read_toml

_Text = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_CHARS)]


def _spelled_our_way(kind: object) -> object:
    return "-".join(kind.lower().replace("_", " ").split()) if isinstance(kind, str) else kind


class Entry(BaseModel):
    """One dispute as the file gives it. The keys follow the options of `pipeline prop`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True
    )

    title: _Text | None = None
    position: str
    kind: Annotated[Kind, BeforeValidator(_spelled_our_way)]
    sides: tuple[_Text, _Text] | None = None
    stake: StrictFloat = 1.0
    table: str | None = None
    plays: tuple[_Text, ...] = ()
    own_cube: bool = False
    game: StrictInt | None = None
    turn: StrictInt | None = None
    length: StrictInt | None = None
    score: str | None = None
    cube: StrictInt | None = None
    owner: str | None = None
    crawford: bool | None = None
    jacoby: bool | None = None
    dice: str | None = Field(default=None, coerce_numbers_to_str=True)

    @property
    def overrides(self) -> Overrides:
        return Overrides(
            self.length, self.score, self.cube, self.owner, self.crawford, self.jacoby, self.dice
        )


def read_disputes(path: Path) -> list[Any]:
    """The file's tables, unchecked, so that one bad table spoils no other. Raises SettingsError."""
    document = read_toml(path)
    tables = document.pop("dispute", [])
    if document:
        raise SettingsError(
            f"{path}: no such key as {quote(next(iter(document)))}; "
            "start each dispute with the line [[dispute]]"
        )
    return tables if isinstance(tables, list) else [tables]


def check_entry(table: object) -> Entry:
    """Check one table of the file. Raises SettingsError."""
    if not isinstance(table, dict):
        raise SettingsError("it is not a table; start each dispute with the line [[dispute]]")
    try:
        return Entry.model_validate(table)
    except ValidationError as error:
        raise SettingsError(explain(error)) from error
