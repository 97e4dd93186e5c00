"""Write one match's page outside a report, for good."""

from pipeline.addresses import match_address, player_address
from pipeline.errors import PipelineError
from pipeline.ingest.restored import repeat_decisions
from pipeline.report.disclosure import read_disclosure
from pipeline.report.folder import INDEX, report_folder, tail
from pipeline.report.owner import check_owner
from pipeline.report.page_files import NO_DIGEST, PageFiles
from pipeline.report.page_render import PageRenderer
from pipeline.report.page_source import page_source, why_no_page
from pipeline.report.page_update import match_digest
from pipeline.settings import Settings
from pipeline.stats.answers.match import MatchReview
from pipeline.store.connection import reading
from pipeline.store.notes import changing_notes


def keep_match_page(settings: Settings, review: MatchReview) -> str:
    """Write the page unless it is up to date, and have reports keep it. Raises PipelineError."""
    if reason := why_no_page(settings, review):
        raise PipelineError(f"match {review.match_id} gets no page: {reason}.")
    check_owner(settings)
    repeat_decisions(settings)
    with reading(settings) as connection:
        disclosure = read_disclosure(connection, settings)
    address = match_address(disclosure.public_id(review.match_id))
    with report_folder(settings.report.out, settings.db) as folder, page_source(settings) as source:
        files = PageFiles(folder.path)
        with changing_notes(settings.db) as notes:
            notes.given_out.add(review.match_id)
        renderer = PageRenderer(
            settings, disclosure, source.figures, has_front=(folder.path / INDEX).is_file()
        )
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
