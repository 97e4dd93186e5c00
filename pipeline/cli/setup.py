"""`init`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.common import say
from pipeline.cli.report import Out

commands = typer.Typer()


def _whole(path: Path | str) -> Path:
    return Path(path).expanduser().resolve()


def _ask(question: str, default: object = "") -> str:
    answer = typer.prompt(question, str(default), show_default=bool(default))
    return str(answer).strip()


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="[FOLDER]", file_okay=False)] = Path(),
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The site's name.")] = None,
    exports: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Where the site exports its matches. May be repeated."),
    ] = None,
    out: Out = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The report's address on the web.")
    ] = None,
    notify: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="An Apprise address for alarms. May be repeated."),
    ] = None,
    copy_to: Annotated[
        str | None,
        typer.Option(metavar="HOST:DIR", help="Copy the report nightly to a folder of its own."),
    ] = None,
    backup: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The nightly backup (default backup/archive.duckdb)."),
    ] = None,
) -> None:
    """Write the settings, check this machine, and print the crontab's lines."""
    from pipeline.errors import SettingsError
    from pipeline.settings import DEFAULT_CONFIG, Settings, load_settings
    from pipeline.setup.checks import check_machine, prepare_folders
    from pipeline.setup.crontab import crontab_lines, our_command
    from pipeline.setup.settings_file import Choices, draft_settings, write_settings

    folder, defaults, text = _whole(folder), Settings(), None
    config = folder / DEFAULT_CONFIG
    if config.exists():
        if name or exports or out or url or notify:
            raise SettingsError(
                f"{config} is there already, and is left as it is. Edit it, then run "
                f"`pipeline init {folder}` to check it."
            )
        settings = load_settings(config)
        if not (settings.ingest.exports and settings.db.is_absolute()) or (
            not settings.report.out.is_absolute()
        ):
            raise SettingsError(f"{config}: for cron, set db, ingest.exports and report.out")
    else:
        if not exports and sys.stdin and sys.stdin.isatty():
            name = name or _ask("The site's name")
            exports = [Path(typer.prompt("The folder of its exported matches").strip())]
            out = out or Path(_ask("The report's folder", folder / defaults.report.out))
            url = url or _ask("The report's address on the web (https://…), if it has one")
            copy_to = copy_to or _ask(
                "If another machine serves it, its own folder there (HOST:DIR)"
            )
            notify = notify or _ask("An Apprise address for alarms, if any").split()
        if not exports:
            raise typer.BadParameter("say where the matches are", param_hint="--exports")
        choices = Choices(
            db=folder / defaults.db,
            exports=list(map(_whole, exports)),
            out=_whole(out or folder / defaults.report.out),
            name=name,
            url=url,
            notify=notify or (),
        )
        text, settings = draft_settings(choices)
    backup = _whole(backup or folder / "backup" / defaults.db)
    if copy_to and ":" not in copy_to.partition("/")[0]:  # As rsync tells a host from a folder.
        copy_to = str(_whole(copy_to))
    lines = crontab_lines(config, settings, backup, copy_to)
    prepare_folders(config, settings, backup, copy_to)
    if text:
        write_settings(config, text)
    say(f"{'Wrote' if text else 'Kept'} {config}\n")
    for check in check_machine(settings, copy_to):
        say(f"{'ok' if check.is_good else 'TO DO':<6}{check.subject:<10}{check.text}")
    say("\nAdd these lines with `crontab -e`:\n\n" + "\n".join(lines))
    if copy_to and not Path(copy_to).is_absolute():
        say(f"\nThe copy replaces any index.html in {copy_to}, and needs ssh without a password.")
    if backup.parent.stat().st_dev == settings.db.parent.stat().st_dev:
        say("\nThe backup is on the database's own disk. Another is safer: give --backup.")
    say("\nTo make the first report now:\n")
    say(shlex.join([*our_command(), "run", "--config", str(config)]))
