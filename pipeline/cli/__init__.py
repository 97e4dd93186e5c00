"""The command line. Each command imports what it needs when it runs, to keep start-up short."""

import gc
import logging
import os
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated

import typer

from pipeline import __version__
from pipeline.cli import (
    answers,
    archive,
    audit,
    ingest,
    jobs,
    props,
    report,
    setup,
    study,
    trust,
    verify,
)
from pipeline.cli.common import cause_of, warn
from pipeline.cli.help_groups import ByTask
from pipeline.cli.progress_bar import progress_bar
from pipeline.cli.stopping import stoppable
from pipeline.errors import PipelineError

app = typer.Typer(
    cls=ByTask,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _module in (jobs, setup, ingest, audit, answers, verify, study, report, props, archive, trust):
    app.add_typer(_module.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"pipeline {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Audit a backgammon site's dice, and report on luck and skill, from its match archive."""


def _with_site_number(arguments: Sequence[str]) -> list[str]:
    """Some sites' match numbers are negative, and would be read as options."""
    match arguments:
        case ["match" | "prop" as command, number, *rest] if re.fullmatch(r"-\d+", number):
            return [command, f"#{number}", *rest]
    return list(arguments)


def _spare_the_processor() -> None:
    """Our results form few cycles, and our matrices are too small for threads, which only spin."""
    gc.set_threshold(500_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    from parsers.errors import ParseError

    if arguments is None:
        for name in ("stdout", "stderr"):
            stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115  It may be closed.
            stream.reconfigure(errors="backslashreplace")
            setattr(sys, name, stream)
        # It would mail the admin about its font cache, every night if the home is read-only.
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        _spare_the_processor()
    try:
        with stoppable() if arguments is None else nullcontext(), progress_bar(quiet=False):
            app(
                args=_with_site_number(sys.argv[1:] if arguments is None else arguments),
                prog_name="pipeline",
            )
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (PipelineError, ParseError, OSError) as error:
        warn(f"pipeline: {cause_of(error)}")
        sys.exit(1)
