"""Commands that put files into the archive."""

from typing import TYPE_CHECKING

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
    print_json,
    tell,
)
from pipeline.cli.progress_bar import progress_bar
from pipeline.words import ingest as words

if TYPE_CHECKING:
    from pipeline.ingest import IngestResult

commands = typer.Typer()


def tell_ingest(result: "IngestResult", summary: bool) -> None:
    tell(words.ingest_warnings(result), words.ingest_summary(result), summary)


@commands.command()
def ingest(
    paths: Paths,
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
    from pipeline.settings import load_settings

    settings = load_settings(config, db).override("analysis", jobs=jobs)
    with progress_bar(quiet) as progress:
        result = pipeline.ingest.ingest(settings, paths, wait=wait, progress=progress)
    tell_ingest(result, summary=not (quiet or as_json))
    if as_json:
        print_json(result)
    if strict and result.fails_strict:
        raise typer.Exit(EXIT_REJECTED)
