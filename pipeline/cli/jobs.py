"""The long jobs: `run`, `analyse`, `backup` and `simulate`."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.common import (
    EXIT_ALARM,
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
    say,
    tell,
)
from pipeline.cli.progress_bar import progress_bar
from pipeline.cli.report import (
    Anonymise,
    Disputes,
    Out,
    Period,
    Since,
    StartAfresh,
    Until,
    checked_period,
    day,
)
from pipeline.errors import SettingsError
from pipeline.formats import counted
from pipeline.progress import parse_budget

commands = typer.Typer()


def _check_budget(text: str | None) -> str | None:
    try:
        if text is not None:
            parse_budget(text)
    except SettingsError as error:
        raise typer.BadParameter(str(error)) from error
    return text


_Plies = Annotated[
    int | None, typer.Option(min=0, max=4, metavar="N", help="Deepen the errors to N plies.")
]
_Budget = Annotated[
    str | None,
    typer.Option(metavar="2h", callback=_check_budget, help="Stop in time; the next run goes on."),
]
_Scheduler = Annotated[str | None, typer.Option(metavar="URL", help="Analyse on a Dask cluster.")]


@commands.command()
def run(
    paths: Paths = None,
    plies: _Plies = None,
    jobs: Jobs = None,
    budget: _Budget = None,
    scheduler: _Scheduler = None,
    out: Out = None,
    period: Period = None,
    since: Since = None,
    until: Until = None,
    disputes: Disputes = None,
    anonymise: Anonymise = None,
    strict: Strict = False,
    fail_on_alarm: Annotated[
        bool, typer.Option("--fail-on-alarm", help="Exit with 4 if the verdict is `problem`.")
    ] = False,
    start_afresh: StartAfresh = False,
    wait: Wait = False,
    quiet: Quiet = False,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Ingest, analyse and report: the one line in the crontab."""
    from pipeline import nightly
    from pipeline.cli.messenger import messenger
    from pipeline.cli.run_teller import RunTeller
    from pipeline.settings import load_settings
    from pipeline.watch.notify import notify

    checked_period(period, day(since), day(until))
    settings = (
        load_settings(config, db)
        .override("analysis", plies=plies, jobs=jobs, budget=budget, scheduler=scheduler)
        .override("report", out=out, period=period, disputes=disputes, anonymise=anonymise)
    )
    paths = exports(paths, settings)
    with messenger(settings, "run") as message, progress_bar(quiet) as progress:
        teller = RunTeller(quiet, as_json, message, partial(notify, settings))
        try:
            result = nightly.run(
                settings,
                paths,
                since=day(since),
                until=day(until),
                wait=wait,
                start_afresh=start_afresh,
                progress=progress,
                after_stage=teller.stage,
                after_first_report=teller.first_report,
            )
            teller.stage(result.reminders)
            teller.last_report(result.report)
        finally:
            teller.release_warnings()
    report = result.report
    if as_json:
        print_json({**vars(result), "verdict": report.verdict})
    if fail_on_alarm and report.verdict == "problem":
        raise typer.Exit(EXIT_ALARM)
    if strict and result.ingest.fails_strict:
        raise typer.Exit(EXIT_REJECTED)


@commands.command("analyze", hidden=True)
@commands.command()
def analyse(
    plies: _Plies = None,
    jobs: Jobs = None,
    budget: _Budget = None,
    scheduler: _Scheduler = None,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Try again the matches that the engine failed.")
    ] = False,
    redo_older: Annotated[
        bool,
        typer.Option("--redo-older", help="Redo what an older GNU Backgammon analysed, as deeply."),
    ] = False,
    wait: Wait = False,
    quiet: Quiet = False,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Give PR and luck to the matches that lack them."""
    from pipeline.engine import analysis, words
    from pipeline.settings import load_settings

    settings = load_settings(config, db).override(
        "analysis", plies=plies, jobs=jobs, budget=budget, scheduler=scheduler
    )
    with progress_bar(quiet) as progress:
        result = analysis.analyse(
            settings, wait=wait, retry_failed=retry_failed, redo_older=redo_older, progress=progress
        )
    tell(words.analysis_warnings(result), words.analysis_summary(result), not (quiet or as_json))
    if as_json:
        print_json(result)


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False)],
    start_afresh: StartAfresh = False,
    quiet: Quiet = False,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Copy the database to one file, which is read back before it replaces the last."""
    from pipeline.cli.messenger import messenger
    from pipeline.settings import load_settings
    from pipeline.store.backup import back_up

    settings = load_settings(config, db)
    with messenger(settings, "backup"):
        result = back_up(settings, file, start_afresh=start_afresh)
    size = f"{counted(result.matches, 'match')}, {result.bytes / 1e6:,.1f} MB"
    tell((), [f"Backup: {result.file} ({size}), read back in full."], not (quiet or as_json))
    if as_json:
        print_json(result)


@commands.command()
def simulate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    matches: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How many.")] = 100,
    seed: Annotated[int, typer.Option(min=0, metavar="S", help="One seed, one archive.")] = 1,
    analysed: Annotated[int, typer.Option(min=0, metavar="N", help="How many with analysis.")] = 0,
    mat: Annotated[int, typer.Option(min=0, metavar="N", help="How many as .mat text.")] = 0,
    start: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The first day."),
    ] = None,
    days: Annotated[int, typer.Option(min=1, max=7300, metavar="N", help="Days to span.")] = 180,
    jobs: Jobs = None,
    quiet: Quiet = False,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Write bot matches with fair dice, as a control."""
    from pipeline.engine import selfplay
    from pipeline.settings import load_settings

    if analysed + mat > matches:
        raise typer.BadParameter("--analysed and --mat add up to more than --matches")
    with progress_bar(quiet) as progress:
        paths = selfplay.simulate(
            load_settings(config).override("analysis", jobs=jobs),
            folder,
            matches,
            seed,
            analysed=analysed,
            mat=mat,
            start=day(start) or selfplay.DEFAULT_START,
            days=days,
            progress=progress,
        )
    if as_json:
        print_json({"matches": len(paths), "files": paths})
    elif not quiet:
        say(f"Wrote {counted(len(paths), 'simulated match')} to {folder}.")
