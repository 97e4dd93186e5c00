"""What an ingest says: what it did, and what needs a person."""

from collections.abc import Iterator

from pipeline.formats import counted, first_few, one_line
from pipeline.ingest.remove import Removal
from pipeline.ingest.summary import IngestResult


def ingest_warnings(result: IngestResult) -> Iterator[str]:
    if result.missing_database:
        yield (
            f"warning: {one_line(result.missing_database)} was not there, although a report was "
            "written before, so a new archive was started."
        )
    if result.repeated_decisions:
        yield (
            "warning: the database is new or restored, and lacked some of what `forget` or "
            "`remove` did. That was repeated from the .notes file beside it."
        )
    emptied = [
        f"warning: {one_line(path)}: the folder is empty, but files were read from it before. "
        "If it is a share, mount it. Nothing stored is lost."
        for path in result.emptied_folders
    ]
    yield from first_few(emptied, "folders are empty too.")
    rejections = [f"{str(item).rstrip('.')}. It was left out." for item in result.rejections]
    yield from first_few(rejections, "`pipeline status --all` lists them.")
    left_out = [
        f"warning: {str(item).rstrip('.')}. That part was left out, and the rest of the file read."
        for item in result.left_out
    ]
    yield from first_few(left_out, "`pipeline status --all` lists them.")
    noted = *result.disagreements, *result.garbled, *result.other_table
    notes = [f"warning: {item}" for item in noted]
    yield from first_few(notes, "see the view `warnings`.")
    seeded = [f"warning: {one_line(line)}" for line in result.seeds_checked.warnings]
    yield from first_few(seeded, "each match's page says so.")
    if result.simulated_among_real:
        yield (
            f"warning: the archive holds {counted(result.simulated_among_real, 'simulated match')} "
            "beside real ones. The verdict and the study leave them out, but the report lists "
            "their players. Give them a database of their own, or use `pipeline remove`."
        )


def ingest_summary(result: IngestResult) -> Iterator[str]:
    skipped = [f"Skipped {item}." for item in result.passed_over]
    yield from first_few(skipped, "`pipeline status --all` lists them.")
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
    if result.seeds_added:
        stored.append(counted(result.seeds_added, "seed"))
    if result.warnings:
        stored.append(f"{counted(result.warnings, 'warning')} (see `pipeline status`)")
    yield f"Stored: {', '.join(stored)}."
    if result.kept_out:
        yield f"Kept out: {counted(result.kept_out, 'export')} of what `pipeline remove` took out."
    if result.seeds_checked.matches:
        seeds = result.seeds_checked
        yield f"Seeded matches: {seeds.matches:,} checked, {seeds.reproduced:,} reproduced."


def removal_summary(result: Removal) -> Iterator[str]:
    """What `remove` did, or with `--dry-run` would do."""
    what = [counted(len(result.matches), "match")] if result.matches else []
    if result.files:
        what.append(f"{counted(len(result.files), 'file')} (a table, or rejected)")
    did = ("Put back", "Would put back") if result.is_undo else ("Removed", "Would remove")
    yield f"{did[result.is_dry_run]} {' and '.join(what)}:"
    lines = [
        f"  {match.match_id}  {str(match.started_at or 'no date')[:10]:<10}"
        f"  {' v '.join(name or '(no name)' for name in match.players)}"
        for match in result.matches
    ]
    lines += [f"  {one_line(path)}" for path in result.files]
    yield from lines if result.is_dry_run else first_few(lines, "--json lists them all.")
    if result.held_elsewhere:
        yield f"Other files hold {result.held_elsewhere:,} of them too; those copies go as well."
    if result.is_undo and result.files and not result.is_dry_run:
        yield "The next `pipeline ingest` reads those files again."
    if not (result.is_undo or result.is_dry_run):
        yield (
            "They stay out when their files are read again, and the report gives their number and "
            "the reason. `pipeline remove --undo` with the same ids or paths puts them back."
        )
