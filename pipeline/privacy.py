"""What may be published. Whatever is not listed here stays out of the report's folder.

To publish something new, list it below: a file in `PUBLIC_FILES`, a key of results.json in
`PUBLIC_RESULTS`, and a count of `status` in `PUBLIC_STATUS`. It may hold numbers, dates, dice,
positions and our own sentences, but no path, file name or error message. A player's name and a
match's id go through `Disclosure`, and a seed is shown only if not `Verification.is_seed_live`.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Self

from pipeline.scrubber import Scrubber
from pipeline.settings import Settings

PUBLIC_FILES = (
    "index.html",
    "results.json",
    "report-*.html",
    "report-*.json",
    "reply.md",
    "reply.bbcode",
    "reply.txt",
    "study.csv",
    "players/*.html",
    "matches/*.html",
    "match.css",  # These two are the same for every archive.
    "match.js",
    "check.html",
    "log/*.txt",  # No clean-up touches the dice log, which holds no name, id or seed.
    "verdict.png",
)
PUBLIC_RESULTS = {
    *("site", "verify_url", "anonymised", "period", "audit_start", "compared_with", "audit"),
    *("hindsight", "long_runs", "players", "ledger", "studies", "props", "data"),
    "log",
}
PUBLIC_STATUS = {
    *("schema_version", "files", "matches", "unfinished", "undated", "simulated", "games", "rolls"),
    *("rolls_without_board", "players", "result_rows", "first_match", "last_match", "analysed"),
    *("waiting", "failed", "plies", "engines", "warnings", "matches_with_warnings"),
    *("parts_left_out", "removed", "outdated_files", "is_forgetting"),
}
"""Its other fields are published empty."""

WITHHELD = "(withheld)"
_PSEUDONYM = re.compile(r"(?:Player|(?:Private|Erased) player) \d+")
_ID = re.compile(r"\b[0-9a-f]{12}\b")
_PATH = re.compile(
    r"""(?P<link>\bhttps?://\S+)
      | (?<![\w./])(?:~?/[^\s/]+){2,}/?
      | (?<![\w./])(?:[a-z]:[\\/]|\.\.?/|\\\\|file:/)\S+
      | (?<!\S)\S+\.(?:sgf|mat|txt|csv|xg|bgf|zip|t?gz|tar|toml|xml|duckdb)\b
      | (?<!\S)[a-z]\S*/(?!\S)""",
    re.VERBOSE | re.IGNORECASE,
)


def check_public(address: str) -> None:
    """Stop a file from being written that nobody has decided to publish."""
    if not any(fnmatchcase(address, pattern) for pattern in PUBLIC_FILES):
        raise ValueError(f"{address} is not among privacy.PUBLIC_FILES")


def writes_pages(settings: Settings) -> bool:
    return settings.report.pages and not settings.report.anonymise


def private_players(settings: Settings) -> list[str]:
    """Under the names that the aliases give them."""
    players = settings.players
    return sorted({players.by_spelling.get(name, name) for name in players.private})


def public_name(settings: Settings, name: str) -> str | None:
    """None for a name that is withheld."""
    return None if settings.report.anonymise or name in private_players(settings) else name


def private_accounts(settings: Settings) -> set[str]:
    """The private players under all their spellings."""
    aliases = settings.players.aliases
    return {name for each in private_players(settings) for name in (each, *aliases.get(each, ()))}


def pseudonym(settings: Settings, number: int) -> str:
    """What a report calls the player with this number in the audit, whose name is withheld."""
    return f"Player {number}" if settings.report.anonymise else f"Private player {number}"


def public_warning(warning: str) -> str:
    """What a reader is told of a prop that is not shown. The cause may quote anything."""
    dispute = re.match(r"Dispute \d+", warning)
    return f"{dispute[0]} is left out." if dispute else re.split(r"(?<=\.) ", warning)[0]


def replace_ids(text: str, others: Mapping[str, str]) -> str:
    """In one pass, however many matches' ids there are to replace."""
    return _ID.sub(lambda found: others.get(found[0], found[0]), text) if others else text


@dataclass(frozen=True)
class Disclosure:
    """The names and ids of one archive that may be published."""

    names: frozenset[str]
    withheld: frozenset[str]
    """The names that are known, and are neither those nor erased."""
    erased: Scrubber
    stand_ins: Mapping[str, str]
    """A match's id is a hash of its players' names, on which a guess could be tried. So where
    one of them may not be published, this other id takes its place."""
    digest: str
    """It changes when something is withdrawn. It is not to be published."""

    @classmethod
    def of(
        cls, settings: Settings, stored: set[str], erased: Scrubber, stand_ins: Mapping[str, str]
    ) -> Self:
        players, anonymise = settings.players, settings.report.anonymise
        private = private_accounts(settings)
        known = {*stored, *private, *players.aliases, *players.by_spelling}
        known |= {member.name for member in settings.audit.group}
        known = {name for name in known if name and not erased.covers(name)}
        withheld = known if anonymise else known & private
        digest = repr((anonymise, sorted(private), sorted(erased.aliases))).encode(errors="replace")
        return cls(
            frozenset(known - withheld),
            frozenset(withheld),
            erased,
            stand_ins,
            hashlib.sha256(digest).hexdigest(),
        )

    @cached_property
    def _hidden(self) -> Scrubber:
        return Scrubber.standing_for(WITHHELD, self.withheld, spared=self.names)

    def allows(self, name: str) -> bool:
        """Whether a player may be called that in the folder."""
        return name in self.names or _PSEUDONYM.fullmatch(name) is not None

    def without_names(self, text: str) -> str:
        return self._hidden.scrub(self.erased.scrub(text))

    def free_text(self, text: str) -> str:
        """The admin's own words, which no list can cover, without names, paths and file names."""
        return self.without_names(_PATH.sub(lambda found: found["link"] or WITHHELD, text))

    def public_id(self, match_id: str) -> str:
        return self.stand_ins.get(match_id, match_id)

    def with_public_ids(self, text: str) -> str:
        return replace_ids(text, self.stand_ins)

    def for_the_admin(self) -> Self:
        """For a copy that is not published, which loses only the erased names."""
        return replace(self, names=self.names | self.withheld, withheld=frozenset())
