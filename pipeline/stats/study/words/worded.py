"""A study as its JSON gives it: the numbers, with the answer's sentences."""

from collections.abc import Sequence

from pydantic import computed_field

from pipeline.result import Worded
from pipeline.stats.study.limits import MIN_OF_EACH_OUTCOME
from pipeline.stats.study.quantities import Quantities
from pipeline.stats.study.results import Exclusion, Study
from pipeline.stats.study.words.conclusion import CLAIM, NO_ROLLS, URL, conclusion
from pipeline.stats.study.words.nine_tests import WordedStudyTest, worded_test

_EXCLUSIONS = {
    "simulated": "simulated, in an archive of real matches",
    "money": "money play",
    "unfinished": "unfinished",
    "forfeit": "forfeited (more than a backgammon conceded)",
    "incomplete_log": "part of the play is missing from the log",
    "not_analysed": "no PR or no luck for a player",
    "early_resignation": "a game was resigned while still open",
    "pr_tie": "both players had the same PR",
}


_NO_THRESHOLD = {
    "few": f"it needs {MIN_OF_EACH_OUTCOME} wins and as many losses by the lower-PR player",
    "collinear": "luck and the skill factor do not vary apart from each other",
    "separated": "wins and losses do not overlap, so no one line fits best",
    "reversed": "better luck does not go with winning in these matches",
}
_CONTROL_NOTES = {
    "unreadable": "The control archive could not be read this time.",
    "empty": "The control archive has no match that can be studied.",
    "same": "The control is this same archive, taken whole, so it is no independent check.",
}


class WordedExclusion(Exclusion, Worded):
    @computed_field
    @property
    def description(self) -> str:
        return _EXCLUSIONS[self.reason]


class WordedQuantities(Quantities, Worded):
    @computed_field
    @property
    def no_threshold_because(self) -> str | None:
        return _NO_THRESHOLD[self.no_threshold] if self.no_threshold else None

    @computed_field
    @property
    def no_parts_because(self) -> str | None:
        return None if self.high_pr_luck_parts else NO_ROLLS


class WordedStudy(Study, Worded):
    excluded: Sequence[WordedExclusion]
    tests: Sequence[WordedStudyTest]
    quantities: WordedQuantities | None
    control: "WordedStudy | None" = None
    url: str = URL

    @computed_field
    @property
    def conclusion(self) -> str:
        return " ".join([CLAIM, *conclusion(self)])

    @computed_field
    @property
    def control_note(self) -> str | None:
        return _CONTROL_NOTES[self.control_flaw] if self.control_flaw else None


def worded_study(study: Study) -> WordedStudy:
    """The nine tests' sentences rest on the quantities beside them."""
    tests = [worded_test(test, study.quantities) for test in study.tests]
    control = worded_study(study.control) if study.control else None
    return WordedStudy.of(study.model_copy(update={"tests": tests, "control": control}))
