"""What recomputing a match's dice found, and what that proves. No sentence here names a player."""

from collections.abc import Iterator

from pydantic import computed_field

from pipeline.answer import Answer, Sentence, Weight
from pipeline.formats import counted
from pipeline.result import Worded
from pipeline.seeds.verification import Difference, SeedCount, SeedFault, Verification

_NOT_SECRET = " It does not show that nobody knew the dice in advance."
_PROOFS = {
    "nobody chose": (
        "If the commitment was shown before play, and the players added their contributions after "
        "seeing it, nobody chose these dice. Only someone who saw the commitment then can vouch "
        f"for it, and each player only for their own contribution.{_NOT_SECRET}"
    ),
    "committed": (
        "If the commitment was shown before play, the dice were fixed by then and did not react "
        "to the play. Only someone who saw it then can vouch for that, and the site could still "
        f"have picked its seed from many.{_NOT_SECRET}"
    ),
    "short seed": (
        "The seed is too short to have been fitted to so many rolls afterwards, so the dice did "
        f"not react to the play. The site could still have picked its seed from many.{_NOT_SECRET}"
    ),
    "short match": (
        "That proves nothing by itself: there was no commitment, and the match is so short that a "
        "seed could have been found afterwards to fit its rolls."
    ),
    "long seed": (
        "That proves nothing by itself, unless the seed was fixed before play: there was no "
        "commitment, and a Mersenne Twister seed this long can be computed afterwards to give "
        "chosen rolls."
    ),
    "listed": (
        "That shows that the match used the dice that the site lists. It trusts the list, and does "
        "not show how or when those dice were drawn."
    ),
}
_MEANINGS = {
    "differs": (
        "So long an agreement is no coincidence: this is the match's seed, and the difference is "
        "evidence about that roll. Either the dice were changed there, or the log has a slip or a "
        "gap there. Later rolls were not compared."
    ),
    "no fit": (
        "That is no evidence about the dice. The usual cause is the wrong seed, scheme or "
        "contributions, or a log that does not start with the match's first roll."
    ),
    "gap in log": (
        "That is no evidence about the dice: with a roll missing, honest dice fall out of step "
        "too. The later rolls can be compared only in a complete log."
    ),
    "list too short": "That is no evidence about the dice. The rest of the list is needed.",
    "broken commitment": (
        "A commitment binds the site to one seed, and this is another. Either one of the two was "
        "copied wrongly, or the seed was changed after the commitment was shown."
    ),
    "no rolls": "That shows nothing about the dice.",
}
_GENERATORS = {
    "MT19937": "The generator that fits is MT19937, which GNU Backgammon used up to 1.07.",
    "SFMT": "The generator that fits is SFMT, which GNU Backgammon uses from 1.08.",
}
_SPREADSHEET_DIGITS = 15


def _difference(found: Difference) -> str:
    if found.wrong_opener:
        return f"game {found.game} opens with {found.written} for the wrong player"
    place = f"game {found.game}, turn {found.turn}"
    return f"{place} has {found.written} where {found.due} was due"


def _dice(check: Verification) -> str:
    source = "the list of dice" if check.seed is None else "the seed"
    found = check.first_difference
    if not check.rolls:
        return "The match has no rolls to compare."
    if found is None:
        every = f"All {check.rolls:,} rolls agree" if check.rolls > 1 else "The one roll agrees"
        openers = "" if check.first_die_seat is None else ", and so does who opened each game"
        rest = " The log stops before the end of the match." if check.is_unfinished else ""
        return f"{every} with {source}{openers}.{rest}"
    if found.due is None:
        return (
            f"The list of dice ends before game {found.game}, turn {found.turn}, after "
            f"{check.rolls_agreeing:,} of the match's {counted(check.rolls, 'roll')}."
        )
    if check.outcome in ("differs", "gap in log") or check.first_die_seat is not None:
        gap = f"the log lacks rolls at or just before game {found.game}, turn {found.turn}"
        return (
            f"The first {check.rolls_agreeing:,} of {check.rolls:,} rolls agree with {source}, "
            f"but {gap if found.after_gap else _difference(found)}."
        )
    return f"This seed or scheme does not fit this match: {_difference(found)}."


def summary(check: Verification) -> str:
    """The result, the gravest part first."""
    broken = "The commitment is broken: it is not the SHA-256 of this seed. "
    reused = f" The seed was reused: match {check.reuses_seed_of} has it too."
    return (
        (broken if check.commitment_holds is False else "")
        + _dice(check)
        + (" The seed matches its commitment." if check.commitment_holds and check.agrees else "")
        + (reused if check.reuses_seed_of else "")
    )


def meaning(check: Verification) -> str:
    if check.reuses_seed_of and check.agrees:
        return "Whoever knew the seed from the other match could have known these dice in advance."
    return _PROOFS[check.proof] if check.proof else _MEANINGS[check.outcome]


def notes(check: Verification) -> Iterator[str]:
    """How the rolls were used up, or what to try when they do not fit."""
    if check.outcome == "no fit":
        seed = check.seed or ""
        if check.first_difference and check.first_difference.after_gap:
            yield "The log starts late or lacks an early roll, so even its own seed would not fit."
        if len(seed.rstrip("0")) <= _SPREADSHEET_DIGITS < len(seed) and seed.isdigit():
            yield "The seed ends in zeros, as if a spreadsheet had kept only its first 15 digits."
        if check.scheme == "mersenne":
            yield "Both of GNU Backgammon's generators were tried: up to 1.07, and from 1.08."
        if check.scheme == "mersenne" and not check.offset:
            yield "If the seed served an earlier match first, this one needs an offset."
        if check.has_contributions:
            yield "The two contributions must be exactly as the site had them, and in its order."
        return
    if check.generator:
        yield _GENERATORS[check.generator]
    if check.opening_ties:
        yield f"Rolled again at the start of a game: {counted(check.opening_ties, 'tie')}."
    if check.skipped_rolls:
        skipped = counted(check.skipped_rolls, "roll")
        yield f"Drawn before a resignation and left out of the log: {skipped}."
    if check.repeated_openings:
        yield (
            f"Taken over from the game before: {counted(check.repeated_openings, 'opening roll')}. "
            "GNU Backgammon does that when a game is resigned before its second roll; it is honest."
        )
    if check.agrees and check.first_die_seat is None:
        yield "The list has its dice sorted, so it cannot show who should have opened each game."


def fault(found: SeedFault) -> str:
    """A finding of the audit."""
    return f"Match {found.match_id}: {summary(found.check)}"


def count(seeds: SeedCount) -> str:
    verb = "reproduces" if seeds.matches == 1 else "reproduce"
    return f"{seeds.reproduced:,} of {counted(seeds.matches, 'seeded match')} {verb}."


def seed_answer(check: Verification, players: tuple[str, str] | None = None) -> Answer:
    """With `players`, it says whose die is drawn first."""
    hints = [Sentence(note, Weight.DETAIL) for note in notes(check)]
    if players and check.first_die_seat is not None and (first := players[check.first_die_seat]):
        hints.append(Sentence(f"The first die of each opening roll is {first}'s.", Weight.ADMIN))
    return Answer(
        summary(check),
        [Sentence(meaning(check), Weight.ESSENTIAL)],
        figures=list(_to_check_it(check)),
        notes=hints,
        key="seed",
    )


def _to_check_it(check: Verification) -> Iterator[Sentence]:
    if check.seed and check.is_seed_live:
        yield Sentence("The seed is not shown, since it could tell rolls that are still to come.")
    elif check.seed:
        mixed = ", mixed with both players' contributions" if check.has_contributions else ""
        start = f", from roll {check.offset + 1} of its stream" if check.offset else ""
        scheme = ", ".join(filter(None, (check.scheme, check.generator)))
        yield Sentence(f"Seed ({scheme}{mixed}{start}):", Weight.ESSENTIAL, code=check.seed)
    if check.commitment:
        yield Sentence("Commitment:", Weight.ESSENTIAL, code=check.commitment)


class WordedVerification(Verification, Worded):
    @computed_field
    @property
    def summary(self) -> str:
        return summary(self)

    @computed_field
    @property
    def meaning(self) -> str:
        """What the outcome proves, and what it does not."""
        return meaning(self)

    @computed_field
    @property
    def notes(self) -> list[str]:
        return list(notes(self))


class WordedSeedCount(SeedCount, Worded):
    @computed_field
    @property
    def summary(self) -> str:
        return count(self)
