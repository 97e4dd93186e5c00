"""What an ingest did."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class FileMessage:
    """Something about a file that a person should know."""

    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}{'' if self.line is None else f':{self.line}'}: {self.message}"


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
    """Rejections among the unchanged files."""
    matches_added: int = 0
    matches_updated: int = 0
    result_rows: int = 0
    warnings: int = 0
    rejections: list[FileMessage] = field(default_factory=list)
    other_table: list[FileMessage] = field(default_factory=list)
    """Files that were analysed under another match equity table than the configured one."""
