"""What a test declares of itself. Nothing reads a meaning out of its name."""

from typing import Literal, NamedTuple

from pipeline.result import Result

LAST = 9
SEARCH = "search"
"""The name of the test that no one rig is the aim of."""
Form = Literal["events", "pips", "table", "luck", "sided", "search"]
Family = Literal["doubles", "few rolls", "who opens", "opening rolls", "other"]
"""Which rolls a measure rests on, as far as that tells whether one fault can raise two alarms.
`few rolls`: an event that doubles hardly move. All but the two on openings leave those out."""


class Declaration(NamedTuple):
    """What a site test is called, and where its answer belongs."""

    name: str
    title: str
    question: str
    form: Form
    rank: int = LAST
    """Of a question's tests with nothing to report, the lowest that has rolls is quoted."""


class Measure(Result):
    """What a test, or one part of it, measures."""

    name: str
    title: str
    questions: tuple[str, ...] = ()
    """The names of those that an alarm on it bears on."""
    family: Family = "other"
    is_own_rolls: bool = False
    """Whether it is of one player's own rolls and nothing else."""
    is_entry: bool = False
    """Whether it counts only if a player entered, which no stock roll for a dance can change."""
    is_of_search: bool = False
    """Whether it is one of the search's many cells, and so only a likely description."""

    @property
    def is_of_group(self) -> bool:
        return "group" in self.questions


def doubles_measure(name: str, title: str, *questions: str) -> Measure:
    return Measure(name=name, title=title, questions=(*questions, "doubles"), family="doubles")


def luck_measure(name: str, title: str, *questions: str) -> Measure:
    return Measure(name=name, title=title, questions=(*questions, "luck"))


def plain_measure(name: str, title: str, *questions: str, family: Family = "other") -> Measure:
    return Measure(name=name, title=title, questions=questions, family=family)


def entry_measure(name: str, title: str) -> Measure:
    return Measure(name=name, title=title, questions=("entry",), family="few rolls", is_entry=True)
