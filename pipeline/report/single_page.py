"""Write one match's page outside a report, for good."""

from pipeline.addresses import match_address, player_address
from pipeline.errors import PipelineError
from pipeline.report.folder import INDEX, report_folder, tail
from pipeline.report.page_files import NO_DIGEST, PageFiles
from pipeline.report.page_render import PageRenderer
from pipeline.report.page_source import page_source, why_no_page
from pipeline.report.page_update import match_digest
from pipeline.settings import Settings
from pipeline.stats.answers.match import MatchReview


def keep_match_page(settings: Settings, review: MatchReview) -> str:
    """Write the page unless it is up to date, and have reports keep it. Raises PipelineError."""
    if reason := why_no_page(settings, review):
        raise PipelineError(f"match {review.match_id} gets no page: {reason}.")
    address = match_address(review.match_id)
    with report_folder(settings.report.out, settings.db) as folder, page_source(settings) as source:
        files = PageFiles(folder.path)
        files.remember("reply", files.recall("reply") | {review.match_id})
        renderer = PageRenderer(settings, source.figures, has_front=(folder.path / INDEX).is_file())
        files.write_shared(renderer.shared_files())
        for state in source.match_states(source.match_keys(0, [review.match_id])).values():
            linked = list(filter(files.digest, map(player_address, state.players)))
            digest = match_digest(renderer, state, linked)
            has_moved = source.figures.have_moved(tail(folder.path / address))
            is_due = has_moved or files.digest(address) != digest
            for page in source.match_pages([state.key] if is_due else []):
                text = renderer.match(page, linked)
                files.write(address, text, NO_DIGEST if source.engine_failure else digest)
    return address
