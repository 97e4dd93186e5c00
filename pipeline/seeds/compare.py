"""Compare every roll of a match, and who opened each game, with the dice of a seed.

One stream serves the match. An opening takes rolls until one is no tie. The only freedom is at the
end of a game that was given up, where one roll may have been seen and not written. Nothing is
realigned across a gap in the log: the comparison ends there, and neither clears nor accuses.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from parsers.rules.dice import Roll
from parsers.rules.model import Game, Match, Turn
from parsers.seeds.schemes import SCHEMES, Seed, rolls
from pipeline.seeds.gaps import rolls_before_gaps
from pipeline.seeds.verification import Difference, Outcome, Proof, Verification

LONG_AGREEMENT = 10
"""A wrong seed matches this many rolls running less than once in a billion tries."""

_BITS_A_ROLL = 4.3
_SPARE_BITS = 20
"""By how much the rolls must outweigh a seed for it not to have been fitted to them."""
_MOST_READINGS = 100
"""Only a long run of games without rolls leaves more open; those that assume least are kept."""
_TELLING_ORDER = 20
"""This many rolls that never have the lower die first were sorted by whoever listed them."""


@dataclass(frozen=True, slots=True)
class _Reading:
    """One way to lay the stream along the match so far."""

    first_die_seat: int | None
    """None while any player may open."""
    drawn: int = 0
    repeat: tuple[int, int] | None = None
    """An opening roll that the next game may take over."""
    agreeing: int = 0
    ties: int = 0
    skipped: int = 0
    repeated: int = 0
    difference: Difference | None = None


class _Stream:
    """The rolls of a seed, drawn as far as they are asked for."""

    def __init__(self, seed: Seed, generator: str | None) -> None:
        self._source = rolls(seed, generator)
        self._drawn: list[tuple[int, int]] = []
        self.repeats_opening = SCHEMES[seed.scheme].repeats_opening
        self.is_sorted = SCHEMES[seed.scheme].is_listing and _is_sorted(seed)

    def at(self, index: int) -> tuple[int, int] | None:
        self._drawn += islice(self._source, max(0, index + 1 - len(self._drawn)))
        return self._drawn[index] if index < len(self._drawn) else None

    def opening(self, reading: _Reading) -> tuple[_Reading, tuple[int, int] | None]:
        """The next roll that is no tie, and the reading once it is drawn."""
        index = reading.drawn
        while (roll := self.at(index)) and roll[0] == roll[1]:
            index += 1
        return replace(reading, drawn=index + 1, ties=reading.ties + index - reading.drawn), roll


def _is_sorted(seed: Seed) -> bool:
    orders = [first > second for first, second in rolls(seed) if first != second]
    return len(orders) >= _TELLING_ORDER and len(set(orders)) == 1


def compare(match: Match, seed: Seed) -> tuple[Verification, int]:
    """The result, and how many of the seed's rolls the match used up."""
    generator, best = _best_generator(match, seed)
    written = sum(turn.kind == "roll" for game in match.games for turn in game.turns)
    # A few rolls after a gap may agree by chance.
    is_after_gap = any(0 <= best.agreeing - at < LONG_AGREEMENT for at in rolls_before_gaps(match))
    difference = best.difference and best.difference.model_copy(update={"after_gap": is_after_gap})
    outcome = _outcome(replace(best, difference=difference), written, seed)
    telling = best.agreeing - best.repeated
    verification = Verification(
        scheme=seed.scheme,
        generator=generator if written and _fits(best) else None,
        seed=None if SCHEMES[seed.scheme].is_listing else seed.text,
        offset=seed.offset,
        commitment=seed.commitment,
        commitment_holds=seed.commitment_holds,
        has_contributions=seed.key is not None,
        outcome=outcome,
        rolls=written,
        rolls_agreeing=best.agreeing,
        first_difference=difference,
        is_unfinished=match.ending == "unfinished",
        first_die_seat=best.first_die_seat if written and _fits(best) else None,
        opening_ties=best.ties,
        skipped_rolls=best.skipped,
        repeated_openings=best.repeated,
        proof=_proof(seed, telling) if outcome == "agrees" else None,
    )
    return verification, best.drawn


def _best_generator(match: Match, seed: Seed) -> tuple[str | None, _Reading]:
    """The scheme's first generator that fits, or its first of all, with its reading."""
    tried = []
    for generator in SCHEMES[seed.scheme].generators:
        tried.append((generator, _best_reading(match, _Stream(seed, generator))))
        if _fits(tried[-1][1]):
            return tried[-1]
    return tried[0]


def dice_fit(check: Verification) -> bool:
    """Whether the seed is evidently the match's own, whatever else is wrong."""
    telling = check.rolls_agreeing - check.repeated_openings
    return telling >= LONG_AGREEMENT or 0 < check.rolls == check.rolls_agreeing


def _fits(reading: _Reading) -> bool:
    return reading.difference is None or reading.agreeing - reading.repeated >= LONG_AGREEMENT


def _outcome(best: _Reading, written: int, seed: Seed) -> Outcome:
    if seed.commitment_holds is False:
        return "broken commitment"
    if best.difference is None:
        return "agrees" if written else "no rolls"
    if best.difference.due is None:
        return "list too short"
    if not _fits(best):
        return "no fit"
    return "gap in log" if best.difference.after_gap else "differs"


def _proof(seed: Seed, telling: int) -> Proof:
    scheme = SCHEMES[seed.scheme]
    if seed.commitment:
        return "nobody chose" if seed.players_contributed else "committed"
    if scheme.is_listing:
        return "listed"
    bits = scheme.bits(seed.text)
    if bits is None:
        return "long seed"
    choice = bits + seed.offset.bit_length() + (len(scheme.generators) - 1).bit_length()
    return "short seed" if telling * _BITS_A_ROLL >= choice + _SPARE_BITS else "short match"


def _best_reading(match: Match, stream: _Stream) -> _Reading:
    """The reading that agrees for longest, and of those the one that assumes least."""
    alive = [_Reading(None)] if stream.is_sorted else [_Reading(0), _Reading(1)]
    failed: list[_Reading] = []
    for number, game in enumerate(match.games, 1):
        following: dict[object, _Reading] = {}
        shows_opener = _shows_opener(match, game)
        for start in sorted(alive, key=lambda reading: reading.skipped + reading.repeated):
            for reading in _play(game, number, start, stream, shows_opener):
                if reading.difference:
                    failed.append(reading)
                else:
                    state = reading.first_die_seat, reading.drawn, reading.repeat
                    following.setdefault(state, reading)
        alive = list(following.values())[:_MOST_READINGS]
        if not alive:
            break
        failed.clear()
    return min(alive or failed, key=_rank)


def _shows_opener(match: Match, game: Game) -> bool:
    """GNU Backgammon's .mat puts an unplayed opening in the left column, whoever won it."""
    return match.format != "mat" or [turn.play for turn in game.turns] != ["unplayed"]


def _rank(reading: _Reading) -> tuple[int, int, bool]:
    is_opener_wrong = bool(reading.difference and reading.difference.wrong_opener)
    return -reading.agreeing, reading.skipped + reading.repeated, is_opener_wrong


def _play(
    game: Game, number: int, start: _Reading, stream: _Stream, shows_opener: bool
) -> Iterator[_Reading]:
    """Each reading that the game can lead to: one that has a difference ends there."""
    turns = [(at, turn) for at, turn in enumerate(game.turns, 1) if turn.kind == "roll"]
    fresh = replace(start, repeat=None)
    openings: list[tuple[_Reading, tuple[int, int] | None]] = [(fresh, None)]
    if not turns or turns[0][1].is_opening:
        openings = [stream.opening(fresh)]
        if start.repeat:
            openings.append((replace(fresh, repeated=fresh.repeated + bool(turns)), start.repeat))
    if not turns:  # The roll that may have been seen is the opening.
        yield fresh
        openings[0] = replace(openings[0][0], skipped=fresh.skipped + 1), openings[0][1]

    for opened, opening in openings:
        reading = _follow(turns, number, opened, opening, stream, shows_opener)
        yield reading
        if reading.difference or game.ending in ("borne off", "passed"):
            continue
        if turns and game.hides_a_roll:
            yield replace(reading, drawn=reading.drawn + 1, skipped=reading.skipped + 1)
        if len(turns) < 2 and stream.repeats_opening:
            yield replace(reading, repeat=opening)


def _follow(
    turns: list[tuple[int, Turn]],
    game: int,
    reading: _Reading,
    opening: tuple[int, int] | None,
    stream: _Stream,
    shows_opener: bool,
) -> _Reading:
    drawn, agreeing, difference = reading.drawn, reading.agreeing, None
    for at, turn in turns:
        if turn.is_opening:
            due = opening
        else:
            due, drawn = stream.at(drawn), drawn + 1
        written = Roll(turn.high, turn.low)
        same = due is not None and Roll.of(*due) == written
        opens = turn.is_opening and shows_opener
        if not same or (opens and due and not _may_open(turn.seat, due, reading)):
            difference = Difference(
                game=game,
                turn=at,
                written=str(written),
                due=str(Roll.of(*due)) if due else None,
                wrong_opener=same,
            )
            break
        agreeing += 1
    return replace(reading, drawn=drawn, agreeing=agreeing, difference=difference)


def _may_open(seat: int, roll: tuple[int, int], reading: _Reading) -> bool:
    if reading.first_die_seat is None:
        return True
    return (seat == reading.first_die_seat) == (roll[0] > roll[1])
