"""One run of the report: draw, render, publish."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pipeline.formats import Style, counted
from pipeline.privacy import writes_pages
from pipeline.render.templates import blaming, page_environment, template_warnings
from pipeline.replies import site_reply
from pipeline.report.folder import INDEX, Earlier, Folder, Stamp
from pipeline.report.front_page import draw_charts, render_page, results_json
from pipeline.report.gather import Content
from pipeline.report.log_update import check_page, publish_log
from pipeline.report.page_files import unlinked
from pipeline.report.page_render import Links
from pipeline.report.page_source import page_source
from pipeline.report.page_update import PageUpdate
from pipeline.report.study_csv import study_csv
from pipeline.settings import Settings
from pipeline.stats.study.run import Studies

_REPLIES: dict[str, Style] = {
    "reply.md": "markdown",
    "reply.bbcode": "bbcode",
    "reply.txt": "plain",
}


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
    pages_written: int
    """Of players and matches. `files` leaves them out."""


def write(
    settings: Settings,
    folder: Folder,
    content: Content,
    studies: Studies,
    *,
    keep_index: bool,
    interim: bool,
) -> ReportResult:
    out, overrides = settings.report.out, settings.report.templates
    templates, audit, period = page_environment(overrides), content.audit, content.period
    charts = draw_charts(content, studies.candidates)
    if content.dice:  # Before the replies, which give the log's code.
        content = content.model_copy(update={"log": publish_log(folder, content.dice)})
    replies = {name: site_reply(audit, settings, style) for name, style in _REPLIES.items()}
    files = {"study.csv": study_csv(content, studies.candidates)}
    files |= {name: reply.text for name, reply in replies.items()}
    warnings = [*content.props.warnings, *studies.warnings, *template_warnings(overrides)]
    warnings += {reply.warning for reply in replies.values() if reply.warning}
    if content.data.matches and not content.data.matches_in_period:
        warnings.append(f"No stored match is dated in {period.label}.")

    with page_source(settings) as source:
        earlier, live = folder.earlier(), folder.live()
        if content.anonymised:
            earlier = _only_anonymous(earlier, out, warnings)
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
        pages = PageUpdate(settings, folder, source)
        has_pages = writes_pages(settings)
        if not (interim or keep_index) or (has_pages and live and pages.holds_withdrawn_player()):
            # A page is about the whole archive, whatever the period.
            pages.plan(source.audit() if period.until and has_pages else audit)
        links = Links(pages.addresses if has_pages else ())
        with blaming(overrides):
            page = render_page(templates, content, charts, stamp, stem, earlier, links)
        results, dated = results_json(content, stamp), INDEX if interim else f"{stem}.html"
        copies = {f"{stem}.json": results, dated: page}
        files = copies if keep_index else files | {"results.json": results} | copies | {INDEX: page}
        folder.publish(check_page(settings, folder, content.log, keep_index=keep_index))
        if pages.addresses and not keep_index and not (out / INDEX).exists():
            # The other pages link to the front page, so it comes first, without its links to them.
            first = unlinked(page, pages.addresses).replace(f'href="{dated}"', f'href="{INDEX}"')
            folder.publish({name: files[name] for name in files if name != dated} | {INDEX: first})
        pages.write()
        pages.note_front_links(links.matches_linked)
        folder.publish(files)
        pages.finish()
        warnings += pages.warnings()
    return ReportResult(
        index=out / INDEX,
        report=out / dated,
        files=[out / name for name in files],
        period=period.name,
        verdict=audit.verdict,
        previous_verdict=live.verdict if live else None,
        headline=audit.headline,
        warnings=warnings,
        pages_written=pages.written,
        finding=audit.lead,
    )


def _only_anonymous(earlier: list[Earlier], out: Path, warnings: list[str]) -> list[Earlier]:
    """The others name players, so an anonymous report does not lead to them, and warns."""
    anonymous = [page for page in earlier if page.stamp and page.stamp.anonymised]
    if named := [page for page in earlier if page not in anonymous]:
        warnings.append(
            f"{out} still holds {counted(len(named), 'earlier report')} written without "
            f"`anonymise`, such as {named[0].name} and its .json. They are no longer "
            "linked; delete them before you publish the folder."
        )
    return anonymous
