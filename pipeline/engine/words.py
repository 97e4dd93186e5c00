"""What an analysis says: what it did, and what needs a person."""

from collections.abc import Iterator

from pipeline.engine.analysis import AnalysisResult
from pipeline.formats import counted, first_few


def analysis_warnings(result: AnalysisResult) -> Iterator[str]:
    failures = [
        f"match {failure.match_id} failed at {failure.plies}-ply: {failure.message}. "
        "`pipeline analyse --retry-failed` tries it again."
        for failure in result.failures
    ]
    yield from first_few(failures, "`pipeline status --all` lists them.")
    cubeless = [f"warning: match {name}: {why}." for name, why in result.maybe_cubeless.items()]
    yield from first_few(cubeless, "see the view `warnings`.")
    if result.problem:
        if result.waiting:
            cost = f"PR or luck is missing for {counted(result.waiting, 'match')}"
        else:
            cost = "nothing is deepened, and the luck of hidden rolls is unknown"
        yield f"warning: {result.problem.rstrip('.')}. Until then, {cost}."


def analysis_summary(result: AnalysisResult) -> Iterator[str]:
    parts = [f"{counted(result.analysed, 'match')} analysed at 0-ply"] if result.analysed else []
    for number, what in (
        (result.deepened, f"deepened to {result.plies}-ply"),
        (result.redone, "redone with the installed GNU Backgammon"),
        (len(result.failures), "failed"),
        (result.waiting, "waiting"),
        (result.shallow, f"still to deepen to {result.plies}-ply"),
    ):
        if number:
            parts.append(f"{number:,} {what}")
    earlier = result.failed - sum(not failure.plies for failure in result.failures)
    if earlier > 0:
        parts.append(f"{earlier:,} failed earlier (`--retry-failed` tries again)")
    stopped = " The budget ran out; the next run goes on from here." if result.out_of_time else ""
    yield f"Analysis: {', '.join(parts) or 'no match lacks PR or luck'}.{stopped}"
    if len(result.engines) > 1:
        mix = ", ".join(f"{name} for {counted(n, 'match')}" for name, n in result.engines.items())
        yield (
            f"Versions are mixed, and their PRs can differ by several per cent: {mix}. "
            "`pipeline analyse --redo-older` redoes those older than the installed one."
        )
