"""What an ingest says: what it did, and what needs a person."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pipeline.words.formats import counted
from pipeline.words.jobs import some

if TYPE_CHECKING:
    from pipeline.ingest import IngestResult


def ingest_warnings(result: IngestResult) -> Iterator[str]:
    rejections = [f"{str(item).rstrip('.')}. The file was left out." for item in result.rejections]
    yield from some(rejections, "`pipeline status --all` lists them.")
    yield from some([f"warning: {item}" for item in result.other_table], "see the view `warnings`.")


def ingest_summary(result: IngestResult) -> Iterator[str]:
    kinds = ("ingested", "duplicate", "rejected", "skipped", "unchanged")
    files = [f"{getattr(result, kind):,} {kind}" for kind in kinds if getattr(result, kind)]
    still = f" ({result.still_rejected:,} still rejected)" if result.still_rejected else ""
    yield f"Files: {', '.join(files) or 'none found'}{still}."
    stored = [counted(result.matches_added, "new match")]
    if result.matches_updated:
        stored.append(f"{result.matches_updated:,} improved")
    if result.result_rows:
        stored.append(counted(result.result_rows, "result row"))
    if result.warnings:
        stored.append(f"{counted(result.warnings, 'warning')} (see `pipeline status`)")
    yield f"Stored: {', '.join(stored)}."
