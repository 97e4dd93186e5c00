"""What `run` prints and sends, and when."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from pipeline.cli.common import tell
from pipeline.engine.analysis import AnalysisResult
from pipeline.engine.words import analysis_summary, analysis_warnings
from pipeline.ingest import IngestResult
from pipeline.ingest.words import ingest_summary, ingest_warnings
from pipeline.report import ReportResult, words
from pipeline.watch.runs import Reminders
from pipeline.watch.words import reminder_warnings


class RunTeller:
    """Tells of each stage as it ends, and adds what needs a person to `message`.

    Under `--quiet` the output is cron's mail, which must lead with a finding. So there the
    warnings wait for the next verdict.
    """

    def __init__(
        self, quiet: bool, as_json: bool, message: list[str], send: Callable[[list[str]], object]
    ) -> None:
        self._quiet = quiet
        self._as_json = as_json
        self._message, self._send = message, send
        self._held: list[str] = []
        self._first: ReportResult | None = None

    def stage(self, done: IngestResult | AnalysisResult | Reminders) -> None:
        if isinstance(done, IngestResult):
            self._tell(ingest_warnings(done), ingest_summary(done))
        elif isinstance(done, AnalysisResult):
            self._tell(analysis_warnings(done), analysis_summary(done))
        else:
            self._tell(reminder_warnings(done), ())

    def first_report(self, report: ReportResult) -> None:
        """A change of verdict is told at once: if the run is killed, the next would not see it."""
        self._first = report
        if not self._quiet:
            lines = [*words.verdict_lines(report), words.FIRST_REPORT]
            tell(lines if self._as_json else (), lines, not self._as_json)
        self._raise_alarm(report)
        self.release_warnings()
        if self._message:
            self._send(self._message)
            self._message.clear()

    def last_report(self, report: ReportResult) -> None:
        self._tell((f"warning: {each}" for each in report.warnings), words.verdict_lines(report))
        if self._first is None:
            self._raise_alarm(report)
        elif self._first.verdict != report.verdict:
            self._raise_alarm(replace(report, previous_verdict=self._first.verdict))

    def release_warnings(self) -> None:
        held, self._held = self._held, []
        tell(held, (), False)

    def _raise_alarm(self, report: ReportResult) -> None:
        if words.needs_a_person(report):
            lines = list(words.verdict_lines(report))
            self._message[:0] = lines
            tell((), lines, self._quiet and not self._as_json)

    def _tell(self, warnings: Iterable[str], summary: Iterable[str]) -> None:
        warnings = list(warnings)
        self._message += warnings
        if self._quiet:
            self._held += warnings
        else:
            tell(warnings, summary, not self._as_json)
