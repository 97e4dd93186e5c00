"""`stats`: the study's tests."""

import textwrap
from typing import TYPE_CHECKING

import typer

from pipeline.cli.common import Config, Db, Json, print_json, print_table, say
from pipeline.cli.report import Period, Since, Until, checked_period, day

if TYPE_CHECKING:
    from pipeline.stats.study import Study
    from pipeline.stats.study.results import Quantities

commands = typer.Typer()

_OUTCOMES = {True: "significant at 1%", False: "not significant"}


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
        candidates = read_candidates(connection, span.since, span.until)
    studies = run_studies(candidates)
    if as_json:
        print_json({"since": span.since, "until": span.until, "studies": studies})
        return
    for study in studies:
        _print_study(study, span.label)
    _wrap(
        "The better player is the one with the lower PR in that match, which is known only "
        "afterwards. So these tests say nothing about the dice: `pipeline audit` tests those."
    )


def _wrap(text: str, first: str = "", rest: str = "") -> None:
    say(textwrap.fill(text, 100, initial_indent=first, subsequent_indent=rest))


def _print_study(study: "Study", period: str) -> None:
    title = f"Logged matches ({period})" if study.source == "logged" else "Results tables"
    depths = ", ".join(f"{depth.matches:,} at {depth.plies}-ply" for depth in study.depths)
    say(f"{title}: {study.n:,} in the study" + (f"; PR of {depths}" if depths else ""))
    for each in study.excluded:
        hint = " (`pipeline analyse` adds them)" if each.reason == "not_analysed" else ""
        say(f"  left out: {each.matches:,}, {each.description}{hint}")
    for test in study.tests:
        say()
        _wrap(f"{test.name} ({test.method})", f"{test.number}. ", "   ")
        _wrap(test.finding, "   ", "   ")
        if test.significant is not None:
            say(f"   here:      {test.result}: {_OUTCOMES[test.significant]}")
        say(f"   published: {test.published}: {_OUTCOMES[test.published_significant]}")
    say()
    if study.quantities:
        _print_quantities(study.quantities, study.n)


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{value:z.3f}"


def _print_quantities(found: "Quantities", n: int) -> None:
    print_table(
        ["Luck (EMG)", "Mean", "SD", "Median", "Quartile skew"],
        [
            [name, *map(_cell, (luck.mean, luck.sd, luck.median, luck.quartile_skew))]
            for name, luck in (("Low PR", found.low_pr_luck), ("High PR", found.high_pr_luck))
        ],
    )
    say()
    print_table(
        ["Length", "Matches", "Luckier won", "Lower PR won", "Low-PR variance", "High-PR variance"],
        [
            [a.match_length, a.n, a.k, b.k, _cell(low.variance), _cell(high.variance)]
            for a, b, low, high in zip(
                found.win_given_better_luck,
                found.win_given_lower_pr,
                found.variance["low"],
                found.variance["high"],
                strict=True,
            )
        ],
    )
    say()
    say(f"The luckier player won {found.luckier_won / n:.1%} of the matches.")
    say(f"The lower-PR player won {found.lower_pr_won / n:.1%}.")
    if (correlation := found.correlation["standardised"]) is not None:
        say(f"Correlation of the two players' standardised luck: {correlation:z.3f}.")
    if line := found.threshold:
        say(
            f"Threshold: RSL = {line.intercept:.5f} {line.slope:+.6f} x skill factor, "
            f"with {line.wrong_side:,} on the wrong side."
        )
    else:
        say(f"No threshold: {found.no_threshold_because}.")
    say(f"Outliers, won with neither the lower PR nor the better luck: {found.outliers.count:,}.")
    say()
