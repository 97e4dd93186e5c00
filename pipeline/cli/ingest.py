"""Commands that put files into the archive, and take them out."""

from typing import Annotated

import typer

from pipeline.cli.common import (
    EXIT_REJECTED,
    Config,
    Db,
    Jobs,
    Json,
    Paths,
    Quiet,
    Strict,
    Wait,
    exports,
    print_json,
    tell,
)
from pipeline.cli.progress_bar import progress_bar

commands = typer.Typer()


@commands.command()
def ingest(
    paths: Paths = None,
    again: Annotated[
        bool,
        typer.Option("--again", help="Read unchanged files too, and correct what they stored."),
    ] = False,
    jobs: Jobs = None,
    strict: Strict = False,
    wait: Wait = False,
    quiet: Quiet = False,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Read files, folders and packed files into the database."""
    import pipeline.ingest
    from pipeline.ingest import words
    from pipeline.settings import load_settings

    settings = load_settings(config, db).override("analysis", jobs=jobs)
    paths = exports(paths, settings)
    with progress_bar(quiet) as progress:
        result = pipeline.ingest.ingest(settings, paths, again=again, wait=wait, progress=progress)
    tell(words.ingest_warnings(result), words.ingest_summary(result), not (quiet or as_json))
    if as_json:
        print_json(result)
    if strict and result.fails_strict:
        raise typer.Exit(EXIT_REJECTED)


@commands.command()
def remove(
    targets: Annotated[
        list[str], typer.Argument(metavar="ID|PATH...", help="Match ids, files and folders.")
    ],
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why. The report shows it.", show_default=False)
    ] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Put back what was removed.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List it, and change nothing.")
    ] = False,
    wait: Wait = False,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Take matches out of the archive, and keep them out."""
    from pipeline.ingest import remove as removing
    from pipeline.ingest import words
    from pipeline.settings import load_settings

    if not (reason.strip() or undo or dry_run):
        raise typer.BadParameter("say why, for the report", param_hint="--reason")
    settings = load_settings(config, db)
    if undo:
        result = removing.put_back(settings, targets, dry_run=dry_run, wait=wait)
    else:
        result = removing.remove(settings, targets, reason, dry_run=dry_run, wait=wait)
    if as_json:
        print_json(result)
    tell((), words.removal_summary(result), not as_json)
