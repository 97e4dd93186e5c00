"""The admin's file of disputes: one `[[dispute]]` table each."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
)

from parsers.errors import quote
from parsers.limits import MAX_NAME_CHARS
from pipeline.errors import SettingsError
from pipeline.props.disputes import Kind
from pipeline.props.position import Overrides
from pipeline.settings import explain, read_toml


def _spelled_our_way(kind: object) -> object:
    return "-".join(kind.lower().replace("_", " ").split()) if isinstance(kind, str) else kind


def _not_a_truth_value(number: object) -> object:
    if isinstance(number, bool):
        raise ValueError("give a number")
    return number


def _as_text(pair: object) -> object:
    """Dice may be written 63 or [6, 3], a score [2, 1], and a site's match number bare."""
    if isinstance(pair, list):
        return "-".join(map(str, pair))
    return str(pair) if isinstance(pair, int) else pair


_Text = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_CHARS)]
_Whole = Annotated[int, BeforeValidator(_not_a_truth_value)]
_Pair = Annotated[str, BeforeValidator(_as_text)]


class DisputeEntry(BaseModel):
    """One dispute as the file gives it. The keys follow the options of `pipeline prop`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True
    )

    title: Annotated[str, StringConstraints(max_length=MAX_NAME_CHARS)] | None = None
    position: Annotated[str, BeforeValidator(_as_text)]
    kind: Annotated[Kind, BeforeValidator(_spelled_our_way)]
    sides: tuple[_Text, _Text] | None = None
    stake: Annotated[float, BeforeValidator(_not_a_truth_value)] = 1.0
    table: str | None = None
    plays: tuple[_Text, ...] = ()
    own_cube: bool = False
    game: _Whole | None = None
    turn: _Whole | None = None
    length: _Whole | None = None
    score: _Pair | None = None
    cube: _Whole | None = None
    owner: str | None = None
    crawford: bool | None = None
    jacoby: bool | None = None
    dice: _Pair | None = None
    rollout: _Whole | None = None
    seed: _Whole | None = None

    @property
    def overrides(self) -> Overrides:
        return Overrides(
            self.length, self.score, self.cube, self.owner, self.crawford, self.jacoby, self.dice
        )


def read_disputes(path: Path, encoding: str) -> list[Any]:
    """The file's tables, unchecked, so that one bad table spoils no other. Raises SettingsError."""
    document = read_toml(path, encoding)
    tables = document.pop("dispute", [])
    if document:
        raise SettingsError(
            f"{path}: no such key as {quote(next(iter(document)))}; "
            "start each dispute with the line [[dispute]]"
        )
    return tables if isinstance(tables, list) else [tables]


def check_entry(table: object) -> DisputeEntry:
    """Check one table of the file. Raises SettingsError."""
    if not isinstance(table, dict):
        raise SettingsError("it is not a table; start each dispute with the line [[dispute]]")
    try:
        return DisputeEntry.model_validate(table)
    except ValidationError as error:
        raise SettingsError(explain(error)) from error
