"""The search's cells: each a score, a context and a selection. These lists never change.

The names are those in the table `day_search`.
"""

from typing import NamedTuple

from pipeline.stats.audit.measures import Family, Measure


class Score(NamedTuple):
    title: str
    question: str
    family: Family = "other"
    opposite: str | None = None
    """For an event, what the other side gets too much of where one side is favoured."""


def _same(words: str) -> Score:
    return Score(f"Repeats of {words}", "repeats", "few rolls", "other rolls")


SCORES = {
    "double": Score("Doubles", "doubles", "doubles", "other rolls"),
    "pips": Score("Pips", "numbers"),
    "hits": Score("Hitting rolls", "shots", "few rolls", "misses"),
    "stuck": Score(
        "Rolls that are blocked or can only bear off", "luck", "few rolls", "other rolls"
    ),
    "escapes": Score("Escapes of a back checker", "luck", "few rolls", "failures to escape"),
    "same-1": _same("the roll before"),
    "same-2": _same("the roll two before"),
    "same-3": _same("the roll three before"),
    "same-4": _same("the roll four before"),
    "lately": Score("Rolls that the player has had lately", "repeats", "few rolls", "fresh rolls"),
    "luck": Score("Luck", "luck"),
}
CONTEXTS = {
    "any": "",
    "contact": "while there is contact",
    "no-contact": "in the race",
    "last-checkers": "with the last four checkers of a race",
    "on-bar": "from the bar",
    "direct-shot": "with a direct shot",
    "indirect-shot": "with only an indirect shot",
    "primed": "from behind four points in a row",
    "opponent-on-bar": "with the opponent on the bar",
    "strong-board": "against four or more closed home points",
    "first-rolls": "in a game's first four rolls after the opening",
    "after-double": "just after a double was rolled",
    "cube-1": "with the cube on 1",
    "cube-2": "with the cube on 2",
    "cube-4": "with the cube on 4 or more",
    "one-away": "when someone needs one point",
    "deciding": "in a game that decides the match",
    "first-game": "in a match's first game",
    "money": "in money play",
    "to-1": "in one-point matches",
    "to-2-or-3": "in matches to 2 or 3",
    "to-4-or-5": "in matches to 4 or 5",
    "to-6-or-7": "in matches to 6 or 7",
    "to-8-or-more": "in matches to 8 or more",
}
ROLLERS = {
    "everyone": "",
    "trailer": "the trailer",
    "leader": "the leader",
    "behind": "whoever is behind in the race",
    "ahead": "whoever is ahead in the race",
    "owner": "the cube's owner",
    "not-owner": "the cube owner's opponent",
    "last-loser": "the last game's loser",
    "last-winner": "the last game's winner",
}
_SIDES = {
    ("trailer", "leader"): "trailer",
    ("behind", "ahead"): "comeback",
    ("owner", "not-owner"): "cube",
    ("last-loser", "last-winner"): "newcomers",
}
"""With the question that each bears on."""
_CONTEXT_QUESTIONS = {"on-bar": "entry", "no-contact": "races", "last-checkers": "races"}


class Selection(NamedTuple):
    """The rolls of one of `ROLLERS`, and perhaps those of another with their scores negated."""

    roller: str
    against: str | None = None
    question: str | None = None


SELECTIONS = [
    Selection("everyone"),
    *(
        Selection(roller, against, question)
        for (side, other), question in _SIDES.items()
        for roller, against in ((side, None), (other, None), (side, other))
    ),
]


class Cell(NamedTuple):
    score: str
    context: str
    selection: Selection

    @property
    def measure(self) -> Measure:
        """Named as in "luck/deciding/trailer-against-leader"."""
        score, (roller, against, question) = SCORES[self.score], self.selection
        questions = (score.question, _CONTEXT_QUESTIONS.get(self.context), question)
        return Measure(
            name=f"{self.score}/{self.context}/{roller}{f'-against-{against}' if against else ''}",
            title=self._title(),
            questions=tuple(dict.fromkeys(filter(None, questions))),
            family=score.family,
            is_of_search=True,
        )

    def _title(self) -> str:
        score, (roller, against, _) = SCORES[self.score], self.selection
        where, who = CONTEXTS[self.context], ROLLERS[roller]
        if not who:
            return f"{score.title} {where}".strip()
        if against and score.opposite:
            who = f"for {who} and {score.opposite} for the opponent"
        else:
            who = f"in favour of {who}" if against else f"for {who}"
        return f"{score.title} {who}{f' ({where})' if where else ''}"
