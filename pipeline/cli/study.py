"""`stats`: the study's tests."""

import typer

from pipeline.cli.common import Config, Db, Json, print_json, show
from pipeline.cli.report import Period, Since, Until, checked_period, day

commands = typer.Typer()


@commands.command()
def stats(
    period: Period = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Run a published study's nine tests of luck against skill."""
    from pipeline.settings import load_settings
    from pipeline.stats.study import read_candidates, run_studies
    from pipeline.store.connection import reading

    span = checked_period(period, day(since), day(until))
    with reading(load_settings(config, db)) as connection:
        candidates = read_candidates(connection, span)
    studies = run_studies(candidates)
    if as_json:
        print_json({"since": span.since, "until": span.until, "studies": studies})
    else:
        show("study", studies=studies, period=span)
