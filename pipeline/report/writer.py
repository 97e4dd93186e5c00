"""One run of the report: draw, render, publish."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pandas as pd

from pipeline.content.gather import Content
from pipeline.report.charts.front_page import draw_charts
from pipeline.report.folder import Stamp, report_folder
from pipeline.report.pages import blaming, load_templates, render_page, results_json
from pipeline.report.replies import site_reply
from pipeline.report.study_csv import study_csv
from pipeline.settings import Settings
from pipeline.words.formats import counted

_INDEX = "index.html"


@dataclass(frozen=True)
class ReportResult:
    """What a run wrote. `report` is the dated copy of `index`, and `files` lists all."""

    index: Path
    report: Path
    files: list[Path]
    period: str
    verdict: str
    previous_verdict: str | None
    """That of the page which this one replaced."""
    headline: str
    warnings: list[str]
    finding: str | None
    """The gravest one that is not acknowledged."""


def write(
    settings: Settings,
    content: Content,
    candidates: pd.DataFrame,
    *,
    keep_index: bool,
    interim: bool,
) -> ReportResult:
    out, overrides = settings.report.out, settings.report.templates
    templates, replaced = load_templates(overrides)
    audit, period = content.audit, content.period
    charts = draw_charts(content, candidates)
    files = {"study.csv": study_csv(content, candidates)}
    with blaming(overrides):
        files["reply.md"] = site_reply(audit, settings, "markdown")
        files["reply.bbcode"] = site_reply(audit, settings, "bbcode")
        files["reply.txt"] = site_reply(audit, settings, "plain")

    warnings = list(content.props.warnings)
    if overrides and not replaced:
        warnings.append(f"{overrides} replaces none of our templates, such as report/page.html.")
    if content.data.matches and not content.data.matches_in_period:
        warnings.append(f"No stored match is dated in {period.label}.")

    with report_folder(out) as folder:
        earlier, live = folder.earlier(), folder.live()
        if content.anonymised:
            # Their pages name players, so this one does not lead to them.
            named = [page for page in earlier if not (page.stamp and page.stamp.anonymised)]
            earlier = [page for page in earlier if page.stamp and page.stamp.anonymised]
            if named:
                warnings.append(
                    f"{out} still holds {counted(len(named), 'earlier report')} written without "
                    f"`anonymise`, such as {named[0].name} and its .json. They are no longer "
                    "linked; delete them before you publish the folder."
                )
        stamp = Stamp(
            made_at=datetime.now(),
            period=period.name,
            label=period.label,
            verdict=audit.verdict,
            rolls=audit.rolls,
            matches=audit.matches,
            anonymised=content.anonymised,
        )
        stem = "results" if interim else folder.free_stem(stamp.made_at, period.name)
        with blaming(overrides):
            page = render_page(templates, content, charts, stamp, stem, earlier)
        results, dated = results_json(content, stamp), _INDEX if interim else f"{stem}.html"
        copies = {f"{stem}.json": results, dated: page}
        files = (
            copies if keep_index else files | {"results.json": results} | copies | {_INDEX: page}
        )
        folder.publish(files)
    return ReportResult(
        index=out / _INDEX,
        report=out / dated,
        files=[out / name for name in files],
        period=period.name,
        verdict=audit.verdict,
        previous_verdict=live.verdict if live else None,
        headline=audit.headline,
        warnings=warnings,
        finding=next((each.text for each in audit.findings if each.status != "acknowledged"), None),
    )
