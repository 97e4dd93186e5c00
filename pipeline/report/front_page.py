"""The content as text: the front page and the JSON."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from jinja2 import Environment

from pipeline.addresses import player_anchor
from pipeline.dice_log.words import log_note
from pipeline.privacy import PUBLIC_RESULTS
from pipeline.render.charts import rolls
from pipeline.render.charts.funnels import FUNNELS, Funnel, funnel
from pipeline.render.charts.gauge import gauge
from pipeline.render.charts.incidents import incident_charts
from pipeline.render.charts.plot import Chart, Plot
from pipeline.render.study_figures.figures import study_figures
from pipeline.report import front_notes
from pipeline.report.folder import Earlier, Stamp
from pipeline.report.gather import Content
from pipeline.report.page_render import Links
from pipeline.stats.answers.players import PlayerRow
from pipeline.stats.answers.words.pace import old_matches
from pipeline.stats.audit.words.evidence_table import LABELS
from pipeline.stats.audit.words.figures import title
from pipeline.stats.audit.words.verdict import audit_answer
from pipeline.stats.study.analysis import study_table
from pipeline.stats.study.results import main_study
from pipeline.stats.study.words.answer import depth_note, study_answer

_MAX_PLAYERS = 2000


@dataclass(frozen=True)
class Charts:
    """The gauges and funnels are by question, and the last two by the study's source."""

    gauges: dict[str, tuple[str, Plot]]
    """Each with its title."""
    funnels: dict[str, Funnel | None]
    incidents: dict[str, Chart]
    dice: list[Chart]
    hindsight: Plot | None
    winners: dict[str, Plot]
    study: dict[str, dict[str, Chart]]


def draw_charts(content: Content, candidates: pd.DataFrame) -> Charts:
    audit, seen = content.audit, content.hindsight
    studies = [(study, study.quantities) for study in content.studies if study.quantities]
    shares = seen.winners.share, seen.losers.share, seen.last_rolls.share
    return Charts(
        gauges={
            each.name: (title(each.figure), plot)
            for each in audit.questions
            if (plot := gauge(each.figure))
        },
        funnels={
            question: funnel(content.funnels.by_question[question], heading, axis)
            for question, (_, heading, axis) in FUNNELS.items()
        },
        incidents=incident_charts(audit),
        dice=rolls.dice_charts(audit),
        hindsight=rolls.hindsight_chart(*shares) if seen.winners.rolls else None,
        winners={
            study.source: rolls.winners_chart(
                found.luckier_won / study.n, found.lower_pr_won / study.n
            )
            for study, found in studies
        },
        study={
            study.source: study_figures(study.source, found, study_table(candidates, study.source))
            for study, found in studies
        },
    )


def render_page(
    templates: Environment,
    content: Content,
    charts: Charts,
    stamp: Stamp,
    stem: str,
    earlier: Sequence[Earlier],
    links: Links,
) -> str:
    stamps = (page.stamp for page in earlier if page.stamp and page.stamp.period == stamp.period)
    listed, main = _listed(content.players), main_study(content.studies)
    studies = sorted(content.studies, key=lambda study: study is not main)
    page = templates.get_template("report/page.html").render(
        report=content,
        audit=content.audit,
        period=content.period,
        props=content.props,
        answer=audit_answer(content.audit),
        studies=[(study, study_answer(study, content.period)) for study in studies],
        old_matches=old_matches(content.pace),
        depth_note=depth_note,
        log_note=log_note,
        scope=list(front_notes.scope(content)),
        changes=front_notes.changes(content, next(stamps, None)),
        choices=front_notes.choices(content),
        headline_of=front_notes.headline_of,
        labels=LABELS,
        charts=charts,
        listed_players=listed,
        other_players=_others(content, listed),
        player_anchor=player_anchor,
        player_page=links.player_page,
        match_page=links.match_page,
        made_at=stamp.made_at,
        stem=stem,
        earlier=[each for each in earlier if each.name != f"{stem}.html"],
    )
    return page + stamp.comment()


def _listed(players: Sequence[PlayerRow]) -> list[PlayerRow]:
    """Those with an alarm, then the most active."""
    return sorted(players, key=lambda row: not (row.dice and row.dice.alarm))[:_MAX_PLAYERS]


def _others(content: Content, listed: Sequence[PlayerRow]) -> dict[str, PlayerRow | None]:
    """Those past the table's cap, and with None those who played only before the period."""
    everyone: dict[str, PlayerRow | None] = {test.name: None for test in content.audit.players}
    everyone |= {row.name: row for row in content.players}
    names = everyone.keys() - {row.name for row in listed}
    return {name: everyone[name] for name in sorted(names, key=lambda n: (n.casefold(), n))}


def results_json(content: Content, stamp: Stamp) -> str:
    """One object, joined as text: parsing it again would cost more than making it."""
    head = stamp.model_dump_json(include={"made_at", "verdict", "rolls", "matches"})
    public = content.model_dump_json(include=PUBLIC_RESULTS)
    return f"{head.removesuffix('}')},{public.removeprefix('{')}\n"
