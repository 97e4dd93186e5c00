"""The audit as its JSON and `run_audit` give it: the numbers, with the answer's sentences."""

from collections.abc import Sequence

from pydantic import computed_field

from pipeline.formats import uncapitalised
from pipeline.questions import QUESTIONS
from pipeline.result import Worded
from pipeline.seeds.words import WordedSeedCount
from pipeline.stats.audit.evidence import Evidence, PlayerEvidence, PlayerTest, SiteTest
from pipeline.stats.audit.results import Audit, Days, Finding, Incident, PlayersQuestion, Question
from pipeline.stats.audit.timeline import timeline
from pipeline.stats.audit.words import faults, notes, opening, verdict
from pipeline.stats.audit.words.questions import (
    PLAYERS_QUESTION,
    how_many_answered,
    players_answer,
    site_answer,
)
from pipeline.stats.audit.words.reasons import reason_and_remedy


class _WordedEvidence(Evidence, Worded):
    @computed_field
    @property
    def reason(self) -> str | None:
        return reason_and_remedy(self.why) if self.why else None


class WordedSiteTest(SiteTest, _WordedEvidence):
    @computed_field
    @property
    def effect(self) -> str | None:
        return faults.what(self.faults[0]) if self.alarm else None


class WordedPlayerEvidence(PlayerEvidence, _WordedEvidence):
    pass


class WordedPlayerTest(PlayerTest, _WordedEvidence):
    opponents: WordedPlayerEvidence

    @computed_field
    @property
    def effect(self) -> str | None:
        """To follow "Your"."""
        return uncapitalised(faults.what(self.faults[0])) if self.alarm else None


class WordedFinding(Finding, Worded):
    @computed_field
    @property
    def text(self) -> str:
        return " ".join(
            map(str, (*faults.export_warning(self.one_players_share), faults.finding(self)))
        )


class WordedIncident(Incident, Worded):
    @computed_field
    @property
    def text(self) -> str:
        return str(faults.alarm(self.subject, self))


class WordedQuestion(Question, Worded):
    @computed_field
    @property
    def text(self) -> str:
        return QUESTIONS[self.name]

    @computed_field
    @property
    def answer(self) -> str:
        return str(site_answer(self))


class WordedPlayersQuestion(PlayersQuestion, Worded):
    text: str = PLAYERS_QUESTION

    @computed_field
    @property
    def answer(self) -> str:
        return players_answer(self)


class WordedAudit(Audit, Worded):
    findings: Sequence[WordedFinding]
    incidents: Sequence[WordedIncident]
    questions: Sequence[WordedQuestion]
    players_question: WordedPlayersQuestion
    tests: Sequence[WordedSiteTest]
    players: Sequence[WordedPlayerTest]
    seeds: WordedSeedCount | None = None

    @computed_field
    @property
    def lead(self) -> str | None:
        """The strongest finding that is not acknowledged."""
        return next((each.text for each in self.findings if each.status != "acknowledged"), None)

    @computed_field
    @property
    def headline(self) -> str:
        return opening.headline(self)

    @computed_field
    @property
    def meaning(self) -> str:
        """The sentence under the headline."""
        return opening.plain_sentence(self)

    @computed_field
    @property
    def answered(self) -> str:
        return str(how_many_answered(self))

    @computed_field
    @property
    def days_with_findings(self) -> list[Days]:
        return timeline(self).faulty

    @computed_field
    @property
    def days_without_findings(self) -> list[Days]:
        return timeline(self).clean

    @computed_field
    @property
    def summary(self) -> str:
        return verdict.summary(self)

    @computed_field
    @property
    def notes(self) -> list[str]:
        return [*self.caveats, *map(str, notes.notes(self))]

    @computed_field
    @property
    def caveats(self) -> list[str]:
        """Those of the notes that even a short account of the verdict must give."""
        return list(map(str, notes.caveats(self)))
