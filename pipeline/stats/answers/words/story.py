"""What decided a match, in figures that add up."""

from collections.abc import Iterator, Sequence

from parsers.rules.cube import ACTIONS
from pipeline.answer import Answer, Sentence, Table
from pipeline.formats import number, signed
from pipeline.stats.answers.match import MatchReview
from pipeline.stats.answers.match_story import Story, TurningPoint
from pipeline.stats.answers.words import sides, turns

_CLOSE = 0.75  # The second cause is named with the first from this share of it.
_WORTH_NAMING = 0.1  # Of what was lost.
_NOT_ANALYSED = "Luck and errors are known only once the whole match is analysed."


class _Sum:
    """A story's figures as they are shown: rounded first, and the rest from what that leaves."""

    def __init__(self, story: Story, length: int) -> None:
        unit, self.places, self.sign = (100, 0, "%") if length else (1, 2, "")

        def shown(value: float) -> float:
            return round(unit * value, self.places)

        self.start, self.dice = shown(story.start), shown(story.dice)
        self.decisions = {
            ("checker play", "checker errors"): (story.own_checker, story.other_checker),
            ("the cube", "cube errors"): (story.own_cube, story.other_cube),
            ("resignations", "resignations"): (story.own_resignations, story.other_resignations),
        }
        """By the name of both seats' together and of one's: what each gave the story's seat."""
        for kind, (own, other) in self.decisions.items():
            self.decisions[kind] = -shown(own), shown(other)
        checker, cube, resignations = map(sum, self.decisions.values())
        self.errors = checker + cube
        self.together = self.dice + self.errors + resignations
        self.end = None if story.result is None else shown(story.result)
        self.rest = None if self.end is None else self.end - self.start - self.together

    def change(self, value: float) -> str:
        return signed(value, self.places) + self.sign if round(value, 2) else f"0{self.sign}"

    def standing(self, value: float) -> str:
        return f"{value:.0f}%" if self.sign else signed(value, 0) if value else "0"


def _has_rolls(review: MatchReview) -> bool:
    return any(rolls for side in review.players for rolls in side.dice)


def _rest_from(story: Story) -> str:
    estimates = "the engine’s estimates are not exact"
    return f"the log has gaps or illegal plays, and {estimates}" if story.has_gaps else estimates


def headline(review: MatchReview, names: Sequence[str]) -> str:
    """It stands alone. `names` are by seat."""
    story = review.story
    if not _has_rolls(review):
        if review.players[0].won is None:
            return "The log holds no roll, so the dice had no part in it."
        loser = names[review.players[0].won]
        return f"The dice had no part in it: {loser} forfeited before any roll."
    if story is None:
        return _NOT_ANALYSED
    own, other = names[story.seat], names[1 - story.seat]
    if story.result is None or story.result >= story.start:
        luckier, better = own if story.dice > 0 else other, own if story.errors > 0 else other
        return f"The dice favoured {luckier}, and {better} lost less through errors."
    first, second = _chief_causes(story)
    if first == "rest":
        return f"Dice and errors explain only part of the result: {_rest_from(story)}."
    if "resignation" in (first, second):
        point = _chief_decision(review, story, "resignation")
        what = turns.decision(point, review, names) if point else f"{own} resigned too soon"
        if second is None:
            return f"A resignation decided it: {what}."
        beside = "the dice" if "dice" in (first, second) else "errors"
        return f"It was both {beside} and a resignation: {what}."
    if second:
        return (
            f"It was both the dice and errors: {other} had the luck, and {own} lost about as much "
            "through errors."
        )
    shown = _Sum(story, review.match_length)
    if first == "dice" and not round(shown.errors, 2):
        return f"The dice decided it: {other} had the luck, and the errors came out even."
    if first == "errors" and not shown.dice:
        return f"Errors decided it: the dice came out even, and {own} lost more through errors."
    if story.errors >= 0:
        return f"The dice decided it: {own} lost less through errors, but {other} had the luck."
    if story.dice >= 0:
        return f"Errors decided it: {own} had the better dice, but lost more through errors."
    if first == "dice":
        return f"It was mostly the dice: {other} had the luck, and also lost less through errors."
    return f"It was mostly errors: {own} lost more through them, and also had the worse dice."


def _chief_causes(story: Story) -> tuple[str, str | None]:
    """What cost the loser most, and what cost nearly as much."""
    parts = {"dice": story.dice, "errors": story.errors, "resignation": story.resignations}
    first, second, _ = sorted(parts, key=parts.__getitem__)
    if (story.rest or 0) < parts[first]:
        return "rest", None
    return first, second if parts[second] <= _CLOSE * parts[first] else None


def _chief_decision(review: MatchReview, story: Story, *kinds: str) -> TurningPoint | None:
    """The loser's costliest turning point of those kinds."""
    points = [
        each for each in review.turning_points if each.kind in kinds and each.seat == story.seat
    ]
    return min(points, key=lambda point: point.worth, default=None)


def sentences(review: MatchReview, names: Sequence[str]) -> Iterator[Sentence]:
    """The figures behind the headline, and a cube decision or resignation that it does not name."""
    story = review.story
    if story is None or not _has_rolls(review):
        return
    yield Sentence(_figures(story, names[story.seat], review.match_length), key="costs")
    lost = abs(story.start - (story.result or 0))
    points = (
        _chief_decision(review, story, *kinds) for kinds in (["resignation"], ACTIONS.values())
    )
    told = (
        turns.decision(point, review, names)
        for point in points
        if point and -point.worth >= _WORTH_NAMING * lost
    )
    if new := [what for what in told if what not in headline(review, names)]:
        yield Sentence(
            f"{'Two turning points' if new[1:] else 'A turning point'}: {'; and '.join(new)}."
        )


def _figures(story: Story, own: str, length: int) -> str:
    total = _Sum(story, length)
    parts = {"the dice": total.dice}
    parts |= {name: sum(each) for (name, _), each in total.decisions.items() if any(each)}
    if total.rest:
        parts["unexplained"] = total.rest
    listed = ", ".join(f"{name} {total.change(value)}" for name, value in parts.items())
    what = f"For {own}, the {'chance to win' if length else 'lead in points'}"
    start = total.standing(total.start)
    if total.end is None:
        return f"{what} began at {start}. Since then: {listed}."
    return f"{what} went from {start} to {total.standing(total.end)}: {listed}."


def sum_part(review: MatchReview, names: Sequence[str]) -> Iterator[Answer]:
    """The same figures in a column, with each side's errors apart."""
    story, length = review.story, review.match_length
    if story is None or not _has_rolls(review):
        return
    own, other, total = names[story.seat], names[1 - story.seat], _Sum(story, length)
    score = review.start_score[story.seat], review.start_score[1 - story.seat]
    begun = f"{own} began{', at {}–{},'.format(*score) if any(score) else ''} with"
    rows = [(begun, total.standing(total.start))] if length or any(score) else []
    rows.append(("The dice, both players’", total.change(total.dice)))
    for (_, kind), values in total.decisions.items():
        for name, value in zip((own, other), values, strict=True):
            if value or kind == "checker errors":
                rows.append((f"{name}’s {kind}", total.change(value)))
    if total.end is None or total.rest is None:
        rows.append((f"Together, for {own}", total.change(total.together)))
    else:
        rows.append((f"Unexplained: {_rest_from(story)}", total.change(total.rest)))
        rows.append((f"{own} ended with", total.standing(total.end)))
    notes = []
    if length and max(abs(story.dice), story.own_checker, story.own_cube) > 0.5:
        notes.append("A chance can be won back and lost again, so a line can be more than 50%.")
    prs = (f"{name} {number(side.pr, 1)}" for name, side in zip(names, review.players, strict=True))
    depth = sides.depth([review.plies or 0], review.engines)
    notes.append(f"PR, where lower is better: {', '.join(prs)}, {depth}.")
    yield Answer(
        f"{own}’s {'chance to win the match' if length else 'lead in points'}",
        tables=[Table((), rows, "How it adds up")],
        notes=[Sentence(note) for note in notes],
        key="course",
    )
