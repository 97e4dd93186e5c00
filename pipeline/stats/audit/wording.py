"""The audit's figures in words that a player can read. No sentence here names a player."""

import math
from collections.abc import Sequence

from pipeline.plurals import counted
from pipeline.stats.audit.results import Estimate, Question, Replay, SiteTest, Status, Unit, Verdict

# Each question's name, its words, and the test to quote when none has more to say.
_QUESTIONS = (
    ("doubles", "Are there too many doubles?", "doubles"),
    ("runs", "Do doubles come in runs?", "double-after-own"),
    ("entry", "Do I dance while they enter?", "entry"),
    ("shots", "Do my blots always get hit?", "shots"),
    ("races", "Are races stolen?", "doubles-race-behind"),
    ("trailer", "Is the trailer helped?", "doubles-trailing"),
    ("cube", "Do the dice turn after a cube?", "doubles-own-cube"),
    ("group", "Do the bots or paying members get the rolls?", "doubles-group"),
    ("ratings", "Do the dice favour weaker or stronger players?", "doubles-lower-rated"),
    ("repeats", "Do rolls repeat?", "repeats"),
    ("numbers", "Do some numbers come up too often?", "pips"),
    ("luck", "Do the dice know the position?", "luck"),
)
_GRAVEST_FIRST: tuple[Status, ...] = ("problem", "review", "acknowledged", "explained", "ok")
_CHANCES = {"share": "chance", "pips": "roll", "luck": "roll"}


def rate(value: float | None, unit: Unit = "share") -> str:
    """A rate in its plain unit, or a dash if it is unknown."""
    if value is None:
        return "–"
    return {"share": f"{value:.2%}", "pips": f"{value:.3f}", "luck": f"{value:+z.4f}"}[unit]


def interval(low: float | None, high: float | None, unit: Unit = "share") -> str:
    """As in "16.20% to 17.14%"."""
    return "–" if low is None else f"{rate(low, unit)} to {rate(high, unit)}"


def e_value(log_e: float) -> str:
    """An e-value from its logarithm, however large."""
    if log_e < math.log(1e7):
        return f"{math.exp(log_e):,.{2 if log_e < math.log(100) else 0}f}"
    return f"10^{math.floor(log_e / math.log(10))}"


def measured(estimate: Estimate) -> str:
    """Observed against fair, with the interval."""
    unit = estimate.unit
    each = {"share": "of", "pips": "pips a roll over", "luck": "EMG a roll over"}[unit]
    return (
        f"{rate(estimate.rate, unit)} {each} {counted(estimate.chances, _CHANCES[unit])}, where "
        f"fair is {rate(estimate.expected_rate, unit)} "
        f"(99% interval {interval(estimate.low, estimate.high, unit)})"
    )


def effect(title: str, overall: Estimate, began: str | None, since: Estimate | None) -> str:
    """The size of an alarm's effect, and when it began."""
    if began is None or since is None:
        return f"{title}: {measured(overall)}. The dates do not show when it began."
    if since.chances in (0, overall.chances):
        return f"{title}: {measured(overall)}. It most likely began in {began} or before."
    return (
        f"{title}: the fault most likely began in {began}. Since then: "
        f"{rate(since.rate, since.unit)}{_unit(since.unit)} in "
        f"{counted(since.chances, _CHANCES[since.unit])}, where fair is "
        f"{rate(since.expected_rate, since.unit)}. Over the whole archive: {measured(overall)}."
    )


def _unit(unit: Unit) -> str:
    return {"share": "", "pips": " pips a roll", "luck": " EMG a roll"}[unit]


def site_effect(test: SiteTest) -> str:
    """`effect` for one of the site's tests."""
    title = f"{test.title}, most of all {test.cell}" if test.cell else test.title
    return effect(title, test, test.began, test.since_began)


def replay(found: Replay) -> str:
    """Both places of a replay."""
    first, last = (
        f"match {place.match_id}, game {place.game}, from turn {place.turn}"
        for place in (found.first, found.last)
    )
    others = f" The first 20 stand in {found.copies:,} places in all." if found.copies > 2 else ""
    return (
        f"The same {found.rolls} rolls in a row stand in {first}, and in {last}.{others} A reused "
        "seed, a duplicate-dice event or an edited copy of a match would each explain it."
    )


def questions(tests: Sequence[SiteTest], replays: int, open_replays: int) -> list[Question]:
    """Each accusation, answered by its gravest test."""
    answered = []
    for name, text, usual in _QUESTIONS:
        own = sorted(
            (test for test in tests if test.question == name),
            key=lambda test: (
                (*_GRAVEST_FIRST, "not run").index(test.status),
                -test.log_e if test.alarm else test.name != usual,
            ),
        )
        status, answer = own[0].status, _answer(own[0])
        if name == "repeats" and replays and status not in ("problem", "review"):
            status = "review" if open_replays else "acknowledged"
            state = "This needs review." if open_replays else "The site has given its reason."
            answer = f"{counted(replays, 'run')} of 20 rolls or more came up again. {state}"
        names = [test.name for test in own]
        answered.append(Question(name=name, text=text, answer=answer, status=status, tests=names))
    return answered


def _answer(test: SiteTest) -> str:
    if test.status == "not run":
        return f"Not tested: {test.reason}."
    if not test.chances:
        return "No rolls to judge by yet."
    return {
        "problem": f"A test found a problem. {test.effect}",
        "review": f"A test needs review. {test.effect}",
        "acknowledged": f"A test needed review, and the site has given its reason. {test.effect}",
        "explained": "The log is uneven here, but rolls missing from it could explain that. "
        f"{test.title}: {measured(test)}.",
        "ok": f"No test found a problem. {test.title}: {measured(test)}.{_near_miss(test)}",
    }[test.status]


def _near_miss(estimate: Estimate) -> str:
    """What a reader must be told of an interval that leaves out the fair rate."""
    low, fair, high = estimate.low, estimate.expected_rate, estimate.high
    if low is None or fair is None or high is None or low <= fair <= high:
        return ""
    if (estimate.worst_low or low) <= fair <= (estimate.worst_high or high):
        return (
            " That interval misses the fair rate, but rolls that the log omits, as when a player "
            "sees a bad roll and resigns, could explain that."
        )
    return " That interval misses the fair rate, but the evidence falls short of an alarm."


def summary(
    verdict: Verdict, rolls: int, doubles: Estimate, margin: float | None, statuses: list[Status]
) -> str:
    """The verdict with its figures. `statuses` has one item for each finding."""
    if not rolls:
        return "There are no rolls to test yet."
    across = f"Across {counted(rolls, 'roll')}"
    if verdict == "problem":
        tests = counted(statuses.count("problem"), "test")
        return f"{across}, {tests} found dice that chance cannot reasonably explain."
    if verdict == "review":
        return (
            f"{across}, no test found the dice at fault, but something in the log needs a person's "
            "review. The log, rather than the dice, may be the cause."
        )
    aside = ", apart from what the site has acknowledged" if statuses else ""
    text = f"{across} no test found a problem{aside}"
    if verdict == "insufficient":
        text += ", but the data cannot yet rule out a bias of one percentage point"
    if doubles.low is None or doubles.high is None or margin is None:
        return f"{text}."
    text += (
        f". Doubles came up {rate(doubles.rate)} of the time; with 99% confidence the true rate is "
        f"between {rate(doubles.low)} and {rate(doubles.high)}, and fair is 16.67%."
        f"{_near_miss(doubles)}"
    )
    return (
        f"{text} A bias of up to {100 * margin:.2f} percentage points in doubles or in one face "
        "could have gone unseen."
    )
