"""What may be published. Whatever is not listed here stays out of the report's folder.

To publish something new, list it below: a file in `PUBLIC_FILES`, a key of results.json in
`PUBLIC_RESULTS`, and a count of `status` in `PUBLIC_STATUS`. It may hold numbers, dates, dice,
positions and our own sentences, but no path, file name or error message.
"""

from fnmatch import fnmatchcase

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
