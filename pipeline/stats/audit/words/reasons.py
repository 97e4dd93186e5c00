"""Why a test did not run, or why its alarm cannot convict. Only a remedy names a setting."""

from collections.abc import Callable

from pipeline.formats import counted
from pipeline.stats.audit.evidence import Why

_Reasons = dict[str, Callable[[float], str]]

_IN_THE_RECORDS: _Reasons = {
    "copies": lambda _: "some matches repeat earlier dice, which skews every count",
    "stock rolls": lambda _: (
        "some write a stock roll, such as 6-6, whenever a player could not enter"
    ),
    "short games": lambda pips: (
        "they may hold only the matches that finished quickly, and short games "
        f"({pips:.0f} pips each here) are rich in good rolls"
    ),
    "unknown rolls": lambda n: f"they lack {counted(n, 'roll')}, which could explain the alarm",
    "hidden": lambda n: f"they may omit {counted(n, 'roll')} that a player saw before resigning",
}
"""Each follows "The records may be at fault, not the dice:". With " in part" after its code, the
alarm stands without that cause, but too weakly to convict."""
_UNFINISHED: _Reasons = {
    "waiting": lambda n: f"luck values are still missing for {counted(n, 'match')}",
    "lacking": lambda n: (
        f"luck values are missing for {counted(n, 'roll')}, some perhaps not in the log"
    ),
    "without errors": lambda n: f"the plays of {counted(n, 'match')} are not analysed yet",
    "without lucky rolls": lambda n: (
        f"the engine has yet to rate the rolls after a double in {counted(n, 'match')}"
    ),
}
_OTHERS: _Reasons = {
    "faded": lambda _: "later rolls have thinned the evidence, which does not undo the fault",
    "luck fault": lambda bound: f"a luck value is beyond ±{bound}, which is a fault in the data",
    "no luck": lambda _: "the matches have no luck values until they are analysed",
    "no errors": lambda _: "no match has had its plays analysed",
    "no dates": lambda _: "no match has a date",
    "ratings ignore": lambda _: "the site has set its ratings aside",
    "ratings before": lambda _: "no match gives both players' ratings",
    "ratings earlier": lambda _: "no match has usable ratings for both players",
    "no group": lambda _: "the site has listed no accounts to watch",
    "idle group": lambda _: "the listed accounts have no rolls",
}
_IN_BRIEF = {
    **dict.fromkeys(("no luck", "no errors", "without lucky rolls"), "not analysed yet"),
    "luck fault": "faulty luck values",
    "no dates": "no dates",
    "ratings ignore": "set aside",
    "ratings before": "none usable",
    "ratings earlier": "none usable",
    "no group": "none listed",
    "idle group": "no rolls",
}
_ANALYSE = "`pipeline analyse` adds what is missing"
_REMEDIES = {
    **dict.fromkeys(("no luck", "no errors", *_UNFINISHED.keys() - {"lacking"}), _ANALYSE),
    "stock rolls": "the view `warnings` lists those matches under stock_roll",
    "short games": (
        "if matches take days, set audit.settle_days to the days in which nearly all end, or "
        "export unfinished ones too; otherwise wait for more days of play"
    ),
    "ratings ignore": 'audit.ratings is "ignore"',
    "ratings earlier": (
        'with audit.ratings = "earlier", a rating must come from an earlier day, and differ from '
        "that of the player's match before"
    ),
    "no group": "audit.group lists the bots or other accounts that players suspect",
}


def reason(why: Why) -> str:
    code = why.code.removesuffix(" in part")
    return (_IN_THE_RECORDS | _UNFINISHED | _OTHERS)[code](why.number)


def remedy(why: Why) -> str | None:
    """For the admin alone."""
    return _REMEDIES.get(why.code.removesuffix(" in part"))


def reason_and_remedy(why: Why) -> str:
    is_of_records = why.code.removesuffix(" in part") in _IN_THE_RECORDS
    text = f"{'the records may be the cause: ' * is_of_records}{reason(why)}"
    return "; ".join(filter(None, (text, remedy(why))))


def brief_reason(why: Why) -> str:
    """Why a test did not run, in two or three words."""
    return _IN_BRIEF[why.code]


def who_may_be_at_fault(why: Why) -> str:
    """What comes before the reason for an alarm that cannot convict."""
    if why.code in _IN_THE_RECORDS:
        return "The records may be at fault, not the dice"
    if why.code in _UNFINISHED:
        return "The dice may be at fault, but that is not sure yet"
    return "The dice may be at fault, but so may the records"
