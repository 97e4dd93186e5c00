"""The settings file, `pipeline.toml`. Every key is optional.

scripts/command_reference.py writes the descriptions into docs/reference/settings.md.
"""

import re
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


def _web_address(text: str) -> str:
    if not re.fullmatch(r'https?://[^\s<>\[\]"]+', text):
        raise ValueError("give a whole address, such as https://example.org/dice/")
    return text


_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Path = Annotated[Path, AfterValidator(_beside_the_file)]
_Url = Annotated[str, AfterValidator(_web_address)]
_NameOrPath = Annotated[str, AfterValidator(_name_or_path)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class SiteSettings(_Section):
    name: str | None = Field(
        default=None, description="The site's name, for pages, replies and messages"
    )
    verify_url: _Url | None = Field(
        default=None,
        description="The site's own page for verifying dice. Pages and replies link to it",
    )
    report_url: _Url | None = Field(
        default=None,
        description="Where the report's folder is on the web, for replies and link previews",
    )


class IngestSettings(_Section):
    exports: Annotated[list[_Path], BeforeValidator(_listed)] = Field(
        default=[], description="What `run` and `ingest` read when given no path"
    )
    encoding: Annotated[str, AfterValidator(_older_encoding)] = Field(
        default=DEFAULT_ENCODING,
        description="Of text that is not Unicode, such as `windows-1251` or `shift_jis`. After a "
        "change every file is read again, and the stored names are corrected",
    )


class AnalysisSettings(_Section):
    gnubg: _NameOrPath | None = Field(
        default=None,
        description="The engine, unless `PIPELINE_GNUBG` names one. By default `gnubg`, on the "
        "path or in `/usr/games`",
    )
    met: _NameOrPath = Field(
        default=DEFAULT_MET,
        description="The match equity table: a built-in one, or a GNU Backgammon XML file",
    )
    plies: int = Field(
        default=0,
        ge=0,
        le=4,
        description="The depth of the errors, from 0 to 4. The audit gains nothing from depth",
    )
    jobs: int | None = Field(
        default=None, ge=1, description="Processes to use. By default, all cores"
    )
    budget: str | None = Field(
        default=None,
        description="When to cut the analysis short, such as `2h`, in `d`, `h`, `m` or `s`",
    )
    scheduler: str | None = Field(
        default=None, description="The address of a Dask cluster to analyse on"
    )
    timeout: float | None = Field(
        default=None,
        gt=0,
        description="Seconds for one match. By default, by its length and the depth",
    )


class PlayerSettings(_Section):
    aliases: dict[_Name, list[_Name]] = Field(
        default={},
        description='One person\'s spellings, as in `{ ann = ["Ann", "ann_2"] }`. The report shows'
        " them",
    )
    shared: list[_Name] = Field(
        default=["Deleted player"],
        description="Names of many people. They count for the site, but have no test or page",
    )
    private: list[_Name] = Field(
        default=[],
        description="Players whom the report never names. They and their matches have no page",
    )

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
    resign_chance: float = Field(
        default=0.2,
        ge=0,
        le=1,
        description="A game resigned in contact with a better chance keeps its match out of the "
        "study",
    )
    control: _Path | None = Field(
        default=None,
        description="A second database, such as of bots, whose results stand beside the study's",
    )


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
    start: _Date | None = Field(
        default=None,
        description="Leave out earlier matches, as after a repair; undated ones still count. Each"
        " new start spends a new 1% chance of a false alarm, and the report says so",
    )
    ratings: Literal["earlier", "before", "ignore"] = Field(
        default="earlier",
        description="`earlier` takes a player's rating from a match of an earlier day,"
        " once their next match has shown it to move. `before` takes the file's own, which accuses"
        " fair dice if it was written after the match. `ignore` skips these tests",
    )
    settle_days: int = Field(
        default=0,
        ge=0,
        le=3650,
        description="Leave out the matches that started fewer days ago. On a turn-based site it "
        "must exceed the time in which nearly all matches end",
    )
    notice: _Text | None = Field(
        default=None, description="A sentence of yours, shown beside the verdict and in replies"
    )
    group: list[GroupMember] = Field(
        default=[],
        description="The accounts that players suspect, such as bots. List them for what they "
        "are, never for how they rolled",
    )
    acknowledged: list[Acknowledgement] = Field(
        default=[], description="Your answers to findings that need review"
    )


class ReportSettings(_Section):
    out: _Path = Field(default=Path("reports"), description="The folder to publish")
    period: str = Field(default="all", description="The period, as `--period` takes it")
    templates: _Path | None = Field(
        default=None, description="A folder of templates that replace ours"
    )
    disputes: _Path | None = Field(
        default=None,
        description="A file of disputed positions. By default, the one that `run` last found",
    )
    anonymise: bool = Field(
        default=False, description="Name no player, and write no pages of players or matches"
    )
    pages: bool = Field(
        default=True, description="Write the pages of players and matches. `false` removes them"
    )
    match_pages: int = Field(
        default=2000, ge=0, description="How many of the newest matches get a page"
    )
    log: bool = Field(
        default=True, description="Publish the dice log. `false` leaves one that is there as it is"
    )


class NotifySettings(_Section):
    urls: Annotated[list[SecretStr], BeforeValidator(_listed)] = Field(
        default=[],
        description="Apprise addresses for what needs a person. They appear in no output",
    )


class Settings(_Section):
    """Everything that an admin can configure."""

    db: _Path = Field(
        default=Path("archive.duckdb"), description="The database, unless `PIPELINE_DB` names one"
    )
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
