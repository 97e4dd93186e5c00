"""One run of the report: draw, render, publish."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pipeline.privacy import Disclosure, public_warning, writes_pages
from pipeline.render.templates import blaming, page_environment, template_warnings
from pipeline.replies import site_reply
from pipeline.report.clean_up import CleanUp
from pipeline.report.folder import INDEX, REPLIES, RESULTS, STUDY, Folder, Stamp
from pipeline.report.front_page import draw_charts, render_page, results_json
from pipeline.report.gather import Content
from pipeline.report.log_update import check_page, lost_log_warnings, publish_log
from pipeline.report.page_files import unlinked
from pipeline.report.page_render import Links
from pipeline.report.page_source import page_source
from pipeline.report.page_update import PageUpdate
from pipeline.report.preview import PICTURE, draw_verdict, with_picture
from pipeline.report.study_csv import study_csv
from pipeline.settings import Settings
from pipeline.stats.study.run import Studies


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
    meaning: str
    """The sentence under it."""
    warnings: list[str]
    finding: str | None
    """The gravest one that is not acknowledged."""
    pages_written: int
    """Of players and matches. `files` leaves them out."""


def write(
    settings: Settings,
    folder: Folder,
    disclosure: Disclosure,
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
    replies = {name: site_reply(audit, settings, style) for name, style in REPLIES.items()}
    files = {STUDY: study_csv(content, studies.candidates)}
    files |= {name: reply.text for name, reply in replies.items()}
    warnings = [*content.props.warnings, *studies.warnings, *template_warnings(overrides)]
    warnings += lost_log_warnings(folder) if content.log else ()
    warnings += {reply.warning for reply in replies.values() if reply.warning}
    if content.data.matches and not content.data.matches_in_period:
        warnings.append(f"No stored match is dated in {period.label}.")
    told = {"warnings": list(map(public_warning, content.props.warnings))}
    content = content.model_copy(update={"props": content.props.model_copy(update=told)})

    with page_source(settings) as source:
        earlier, live = folder.earlier(), folder.live()
        if content.anonymised:
            earlier = [each for each in earlier if each.stamp and each.stamp.anonymised]
        stamp = Stamp(
            made_at=datetime.now(),
            period=period.name,
            label=period.label,
            verdict=audit.verdict,
            headline=audit.headline,
            rolls=audit.rolls,
            matches=audit.matches,
            anonymised=content.anonymised,
            origin=content.origin,
        )
        stem = "results" if interim else folder.dated_stem(stamp, has_end=period.until is not None)
        clean_up = CleanUp(settings, folder, disclosure)
        pages = PageUpdate(settings, folder, source, disclosure)
        has_pages = writes_pages(settings)
        if not (interim or keep_index) or (live and clean_up.is_due):
            # A page is about the whole archive, whatever the period.
            pages.plan(source.audit() if period.until and has_pages else audit, clean_up)
        links = Links(pages.addresses if has_pages else (), disclosure)
        with blaming(overrides):
            page = render_page(templates, content, charts, stamp, stem, earlier, links)
        results, dated = results_json(content, stamp), INDEX if interim else f"{stem}.html"
        copies = {f"{stem}.json": results, dated: page}
        picture = draw_verdict(audit)
        index = with_picture(page, picture, audit, templates, settings)
        files = copies if keep_index else files | {RESULTS: results} | copies | {INDEX: index}
        pictures = {} if keep_index else {PICTURE: picture}
        files = {name: disclosure.with_public_ids(text) for name, text in files.items()}
        clean_up.before(pages.gone, page + results, keeps_index=keep_index)
        if pages.addresses and not keep_index and not (out / INDEX).exists():
            # The other pages link to the front page, so it comes first, without its links to them.
            first = unlinked(files[INDEX], pages.addresses).replace(
                f'href="{dated}"', f'href="{INDEX}"'
            )
            folder.publish({name: files[name] for name in files if name != dated} | {INDEX: first})
        folder.publish(check_page(settings, folder, content.log, keep_index=keep_index))
        pages.write()
        folder.publish({**pictures, **files})
        pages.finish()
        clean_up.after(links.matches_linked)
        warnings += [*clean_up.warnings, *pages.warnings()]
    return ReportResult(
        index=out / INDEX,
        report=out / dated,
        files=[out / name for name in (*pictures, *files)],
        period=period.name,
        verdict=audit.verdict,
        previous_verdict=live.verdict if live else None,
        headline=audit.headline,
        meaning=audit.meaning,
        warnings=warnings,
        pages_written=pages.written,
        finding=audit.lead,
    )
