"""What an ingest says: what it did, and what needs a person."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pipeline.words.formats import counted, printable
from pipeline.words.jobs import some

if TYPE_CHECKING:
    from pipeline.ingest import IngestResult


def one_line(text: str) -> str:
    r"""A path or a message with its line ends and control characters made visible.

    >>> print(one_line("a\nVerdict: \x1b[2J.mat"))
    a\nVerdict: \x1b[2J.mat
    """
    return text if text.isprintable() else printable(text).replace("\n", r"\n")


def ingest_warnings(result: IngestResult) -> Iterator[str]:
    emptied = [
        f"warning: {one_line(path)}: the folder is empty, but files were read from it before. "
        "If it is a share, mount it. Nothing stored is lost."
        for path in result.emptied_folders
    ]
    yield from some(emptied, "folders are empty too.")
    rejections = [f"{str(item).rstrip('.')}. The file was left out." for item in result.rejections]
    yield from some(rejections, "`pipeline status --all` lists them.")
    left_out = [f"{str(item).rstrip('.')}. That match was left out." for item in result.left_out]
    yield from some(left_out, "`pipeline status --all` lists them.")
    notes = [f"warning: {item}" for item in (*result.disagreements, *result.other_table)]
    yield from some(notes, "see the view `warnings`.")
    if result.simulated_among_real:
        yield (
            f"warning: the archive holds {counted(result.simulated_among_real, 'simulated match')} "
            "beside real ones, and the verdict pools their dice. Give them a database of their "
            "own, or take them out with `pipeline remove`."
        )


def ingest_summary(result: IngestResult) -> Iterator[str]:
    kinds = ("ingested", "duplicate", "rejected", "skipped", "unchanged")
    files = [f"{getattr(result, kind):,} {kind}" for kind in kinds if getattr(result, kind)]
    still = f" ({result.still_rejected:,} still rejected)" if result.still_rejected else ""
    yield f"Files: {', '.join(files) or 'none found'}{still}."
    stored = [counted(result.matches_added, "new match")]
    if result.matches_updated:
        stored.append(f"{result.matches_updated:,} improved")
    if result.matches_corrected:
        stored.append(f"{result.matches_corrected:,} corrected")
    if result.result_rows:
        stored.append(counted(result.result_rows, "result row"))
    if result.warnings:
        stored.append(f"{counted(result.warnings, 'warning')} (see `pipeline status`)")
    yield f"Stored: {', '.join(stored)}."
    if result.kept_out:
        yield f"Kept out: {counted(result.kept_out, 'match')} that `pipeline remove` took out."
