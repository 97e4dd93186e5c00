"""The settings file, `pipeline.toml`. Every key is optional."""

import tomllib
import unicodedata
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from parsers.errors import ParseError
from parsers.rules.met import DEFAULT_MET
from parsers.text import DEFAULT_ENCODING, decode, legacy_encoding
from pipeline.errors import SettingsError

DEFAULT_CONFIG = Path("pipeline.toml")
_MAX_TOML_BYTES = 2**22


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    """Cron starts in the home folder, so a relative path is taken from the settings file."""
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


def _name_or_path(value: str, info: ValidationInfo) -> str:
    is_path = "/" in value or value.lower().endswith(".xml")
    return str(_beside_the_file(Path(value), info)) if is_path else value


def _not_a_number(value: object) -> object:
    """Pydantic would read 2026 or "2026" as seconds since 1970."""
    if isinstance(value, int | float) or (isinstance(value, str) and value.isdigit()):
        raise ValueError("write a date, such as 2026-03-01")
    return value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _older_encoding(name: str) -> str:
    if known := legacy_encoding(name):
        return known
    raise ValueError(
        'name an older encoding, such as "windows-1251" or "shift_jis"; Unicode needs no setting'
    )


def as_stored(name: str) -> str:
    """Names are stored in composed form and with single spaces."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


_Date = Annotated[date, BeforeValidator(_not_a_number)]
_Name = Annotated[str, AfterValidator(as_stored)]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Path = Annotated[Path, AfterValidator(_beside_the_file)]
_Url = Annotated[str, StringConstraints(pattern=r"^https?://[^\s<>\[\]\"]+$")]
_NameOrPath = Annotated[str, AfterValidator(_name_or_path)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class SiteSettings(_Section):
    name: str | None = None
    verify_url: _Url | None = None
    report_url: _Url | None = None


class IngestSettings(_Section):
    exports: Annotated[list[_Path], BeforeValidator(_listed)] = []
    encoding: Annotated[str, AfterValidator(_older_encoding)] = DEFAULT_ENCODING


class AnalysisSettings(_Section):
    gnubg: _NameOrPath | None = None
    met: _NameOrPath = DEFAULT_MET
    plies: int = Field(default=0, ge=0, le=4)
    jobs: int | None = Field(default=None, ge=1)
    budget: str | None = None
    scheduler: str | None = None
    timeout: float | None = Field(default=None, gt=0, description="seconds for one match")


class PlayerSettings(_Section):
    aliases: dict[_Name, list[_Name]] = {}
    shared: list[_Name] = ["Deleted player"]
    private: list[_Name] = []

    @property
    def by_spelling(self) -> dict[str, str]:
        """The player whom each listed spelling stands for."""
        return {spelling: player for player in self.aliases for spelling in self.aliases[player]}

    @model_validator(mode="after")
    def _one_player_per_spelling(self) -> Self:
        owners = {player: player for player in self.aliases}
        for player, spellings in self.aliases.items():
            if not player:
                raise ValueError("aliases: a player's name is empty")
            for spelling in spellings:
                if owners.setdefault(spelling, player) != player:
                    raise ValueError(
                        f"aliases: {spelling!r} stands for both {owners[spelling]!r} and "
                        f"{player!r}; list all of one person's spellings under one name"
                    )
                if spelling != player and spelling in self.shared and player not in self.shared:
                    raise ValueError(
                        f"aliases: {spelling!r} is a shared name, so it cannot be one person's"
                    )
        return self


class StudySettings(_Section):
    resign_chance: float = Field(default=0.2, ge=0, le=1)
    control: _Path | None = None


class GroupMember(_Section):
    """An account that players suspect, in the matches that start on these days or between them."""

    name: Annotated[_Text, AfterValidator(as_stored)]
    since: _Date | None = Field(default=None, alias="from")
    until: _Date | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("`from` is after `until`")
        return self


class Acknowledgement(_Section):
    """A finding that needed review and has been explained. It lapses with a match after `until`."""

    review: _Text
    reason: _Text
    until: _Date | None = None

    @model_validator(mode="after")
    def _not_for_ever(self) -> Self:
        if self.review == "replays" and self.until is None:
            raise ValueError("acknowledging all replays needs `until`, the last day it covers")
        return self


class AuditSettings(_Section):
    start: _Date | None = None
    ratings: Literal["earlier", "before", "ignore"] = "earlier"
    settle_days: int = Field(default=0, ge=0, le=3650)
    notice: _Text | None = None
    group: list[GroupMember] = []
    acknowledged: list[Acknowledgement] = []


class ReportSettings(_Section):
    out: _Path = Path("reports")
    period: str = "all"
    templates: _Path | None = None
    disputes: _Path | None = None
    anonymise: bool = False
    pages: bool = True
    match_pages: int = Field(default=2000, ge=0)
    log: bool = True


class NotifySettings(_Section):
    urls: Annotated[list[SecretStr], BeforeValidator(_listed)] = []


class Settings(_Section):
    """Everything that an admin can configure."""

    db: _Path = Path("archive.duckdb")
    site: SiteSettings = Field(default_factory=SiteSettings)
    ingest: IngestSettings = Field(default_factory=IngestSettings)
    analysis: AnalysisSettings = Field(default_factory=AnalysisSettings)
    players: PlayerSettings = Field(default_factory=PlayerSettings)
    study: StudySettings = Field(default_factory=StudySettings)
    audit: AuditSettings = Field(default_factory=AuditSettings)
    report: ReportSettings = Field(default_factory=ReportSettings)
    notify: NotifySettings = Field(default_factory=NotifySettings)

    def override(self, section: str, **values: object) -> "Settings":
        """A copy with the given keys of one section replaced, leaving out those that are None."""
        given = {key: value for key, value in values.items() if value is not None}
        return self.model_copy(update={section: getattr(self, section).model_copy(update=given)})


def read_toml(path: Path, encoding: str = DEFAULT_ENCODING) -> dict[str, Any]:
    """Read a TOML file however it was saved. Raises SettingsError."""
    try:
        if path.exists() and not path.is_file():
            raise SettingsError(f"{path}: not a regular file")
        with path.open("rb") as file:
            data = file.read(_MAX_TOML_BYTES + 1)
        if len(data) > _MAX_TOML_BYTES:
            raise SettingsError(f"{path}: too large to be a TOML file of ours")
        return tomllib.loads(decode(data, encoding))
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from error
    except (ParseError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from error


def explain(error: ValidationError) -> str:
    """Say in one line which keys are wrong, and why."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: "
        + (
            "no such key"
            if problem["type"] == "extra_forbidden"
            else problem["msg"].removeprefix("Value error, ")
        )
        for problem in error.errors()
    )


def load_settings(config: Path | None = None, db: Path | None = None) -> Settings:
    """Read `config`, or `pipeline.toml` if there is one. `db` overrides the file's database."""
    settings = Settings()
    if config is None:
        with suppress(OSError):
            config = DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None
    if config is not None:
        try:
            context = {"folder": config.parent}
            settings = Settings.model_validate(read_toml(config), context=context)
            if settings.ingest.encoding != DEFAULT_ENCODING:  # The file itself may be in it.
                written = read_toml(config, settings.ingest.encoding)
                settings = Settings.model_validate(written, context=context)
        except ValidationError as error:
            raise SettingsError(f"{config}: {explain(error)}") from error
    return settings if db is None else settings.model_copy(update={"db": db})
