"""One match's page outside a report: where it is, and writing it for good."""

from pipeline.content.addresses import match_address, player_address, private_players, writes_pages
from pipeline.content.pages import page_source
from pipeline.errors import PipelineError
from pipeline.report.folder import INDEX, report_folder
from pipeline.report.page_files import NO_DIGEST, PageFiles
from pipeline.report.page_render import PageRenderer
from pipeline.report.page_update import match_digest
from pipeline.settings import Settings
from pipeline.stats.match import MatchReview


def why_no_page(settings: Settings, review: MatchReview) -> str | None:
    """None if the match may have a page."""
    if not writes_pages(settings):
        return "`report.anonymise` is set" if settings.report.pages else "`report.pages` is false"
    if not review.is_stored:
        return "it is not in the archive. Run `pipeline ingest` on its file first"
    if {side.name for side in review.players} & set(private_players(settings)):
        return "one of its players is in `players.private`"
    return None


def find_match_page(settings: Settings, review: MatchReview) -> str | None:
    """The address, if the match has a page or gets one with the next report."""
    if why_no_page(settings, review):
        return None
    address = match_address(review.match_id)
    if PageFiles(settings.report.out).digest(address):
        return address
    with page_source(settings) as source:
        return (
            address if review.match_id in source.match_keys(settings.report.match_pages) else None
        )


def keep_match_page(settings: Settings, review: MatchReview) -> str:
    """Write the page unless it is up to date, and have reports keep it. Raises PipelineError."""
    if reason := why_no_page(settings, review):
        raise PipelineError(f"match {review.match_id} gets no page: {reason}.")
    address = match_address(review.match_id)
    with report_folder(settings.report.out) as folder, page_source(settings) as source:
        files = PageFiles(folder.path)
        files.remember("reply", files.recall("reply") | {review.match_id})
        renderer = PageRenderer(settings, has_front=(folder.path / INDEX).is_file())
        for state in source.match_states(source.match_keys(0, [review.match_id])).values():
            linked = list(filter(files.digest, map(player_address, state.players)))
            digest = match_digest(renderer, state, linked)
            for page in source.match_pages([state.key] if files.digest(address) != digest else []):
                text = renderer.match(page, linked)
                files.write(address, text, NO_DIGEST if source.adviser.problem else digest)
    return address
