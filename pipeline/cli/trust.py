"""For those who do not take the site's word: `check` for a player, and `export` for an auditor."""

import re
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.common import EXIT_ALARM, Config, Db, Json, print_json, say, show_answer, warn
from pipeline.formats import counted

commands = typer.Typer()


def _log_code(written: str | None) -> str | None:
    """As it may be copied from a post."""
    code = written and re.sub(r"[\s.`-]", "", written).lower()
    if code is not None and not re.fullmatch("[0-9a-f]{20,64}", code):
        raise typer.BadParameter("a log code has 20 characters, from 0 to 9 and a to f")
    return code


@commands.command()
def check(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A downloaded copy of the report's folder.")
    ],
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE...]", readable=False, help="Your own matches: files, folders or packs."
        ),
    ] = None,
    code: Annotated[
        str | None,
        typer.Option(
            "--code", metavar="CODE", callback=_log_code, help="A log code from an old post."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check a published audit against its dice log, and your matches against both."""
    from pipeline.dice_log.check import check_folder
    from pipeline.dice_log.words import check_answer
    from pipeline.own_files import read_own_files

    result = check_folder(folder, read_own_files(files or ()), code)
    if as_json:
        print_json(result)
    else:
        show_answer(check_answer(result))
    if not result.agrees:
        raise typer.Exit(EXIT_ALARM)


@commands.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The database to write.")],
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Write the archive for an auditor, without names, paths or seeds."""
    from pipeline.export import export_archive
    from pipeline.settings import load_settings

    result = export_archive(load_settings(config, db), file)
    if result.seed_faults:
        warn(
            f"Seeds are left out, so its audit lacks {counted(result.seed_faults, 'finding')} "
            "from them. Tell the auditor."
        )
    if as_json:
        print_json(result)
    else:
        say(f"Wrote {counted(result.matches, 'match')} to {result.file}, with numbers for names.")
        say(f"Hand it over with its settings, for `pipeline audit --config {result.settings}`.")
        say("Do not publish it. Times, ratings and plays can tell who a player is.")
