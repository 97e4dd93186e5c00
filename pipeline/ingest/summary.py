"""What an ingest did."""

from dataclasses import dataclass, field
from datetime import datetime

from pipeline.formats import one_line
from pipeline.seeds.check import SeedsChecked


@dataclass(frozen=True)
class FileMessage:
    """Something about a file that a person should know."""

    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        line = "" if self.line is None else f":{self.line}"
        return one_line(f"{self.path}{line}: {self.message}")


@dataclass
class IngestResult:
    """Counts of files and members of packed files, and of what they held."""

    started_at: datetime = field(default_factory=datetime.now)
    ingested: int = 0
    duplicate: int = 0
    rejected: int = 0
    skipped: int = 0
    unchanged: int = 0
    """Files on disk that were not opened, because they are as they were when last read."""
    still_rejected: int = 0
    """Rejections, of files or of single matches, that stand from earlier runs."""
    matches_added: int = 0
    matches_updated: int = 0
    matches_corrected: int = 0
    kept_out: int = 0
    """Copies of removed matches."""
    result_rows: int = 0
    seeds_added: int = 0
    seeds_checked: SeedsChecked = field(default_factory=SeedsChecked)
    warnings: int = 0
    rejections: list[FileMessage] = field(default_factory=list)
    passed_over: list[FileMessage] = field(default_factory=list)
    """The skipped files, but for copies of removed matches."""
    garbled: list[FileMessage] = field(default_factory=list)
    """Files with a name that looks as if it were in another encoding."""
    other_table: list[FileMessage] = field(default_factory=list)
    """Files that were analysed under another match equity table than the configured one."""
    left_out: list[FileMessage] = field(default_factory=list)
    """Matches and rows that could not be read, in files whose others were."""
    disagreements: list[FileMessage] = field(default_factory=list)
    """Where a file differs from another copy of its match."""
    emptied_folders: list[str] = field(default_factory=list)
    """Folders that held files before and hold none now, as an unmounted share does."""
    missing_database: str | None = None
    """Its path, if `run` had to start a new one although it had published a report before."""
    repeated_decisions: bool = False
    """Whether the database lacked erasures or removals that the notes beside it had."""
    simulated_among_real: int = 0
    """The simulated matches, if matches were added and the archive now has both kinds."""

    @property
    def fails_strict(self) -> bool:
        """Whether something that should have been read was not."""
        is_gone = self.emptied_folders or self.missing_database
        return bool(self.rejected or self.still_rejected or self.left_out or is_gone)
