"""All the charts of the front page."""

from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup

from pipeline.content.gather import Content
from pipeline.report.charts.canvas import Chart
from pipeline.report.charts.gauge import gauge
from pipeline.report.charts.incidents import incident_charts
from pipeline.report.charts.rolls import dice_charts, hindsight_chart, winners_chart
from pipeline.report.charts.study import study_figures
from pipeline.stats.study import study_table


@dataclass(frozen=True)
class Charts:
    """What the templates get as `charts`. `questions` is by name; the last two are by source."""

    questions: dict[str, Markup | None]
    incidents: list[Chart]
    dice: list[Chart]
    hindsight: Markup | None
    winners: dict[str, Markup | None]
    study: dict[str, dict[str, Chart]]


def draw_charts(content: Content, candidates: pd.DataFrame) -> Charts:
    audit = content.audit
    studies = [(study, study.quantities) for study in content.studies if study.quantities]
    return Charts(
        questions={q.name: gauge(audit.test(q.tests[0])) for q in audit.questions},
        incidents=incident_charts(audit),
        dice=dice_charts(audit),
        hindsight=hindsight_chart(content.hindsight),
        winners={
            study.source: winners_chart(found.luckier_won / study.n, found.lower_pr_won / study.n)
            for study, found in studies
        },
        study={
            study.source: study_figures(study.source, found, study_table(candidates, study.source))
            for study, found in studies
        },
    )
