"""What a Jellyfish-style text match says outside its rows: tags, the length, and score lines."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from parsers.dates import read_date
from parsers.errors import LimitError, ParseError, quote
from parsers.limits import MAX_MATCH_LENGTH, MAX_NAME_CHARS
from parsers.names import clean_name, split_name
from parsers.rules.model import SIMULATED, Header, Note
from parsers.rules.variants import check_variant_name

_MAX_HEADER_CHARS = 2000
_TAG = re.compile(r'[;\s]*\[\s*(\w[\w ]*?)\s*"(.*)"\s*]|[;\s]*\[(player ?[12]|\w+) (.*)]', re.I)
_LENGTH = re.compile(r"([0-9]{1,9})[ -]*(?:points?|pts?) +match\b(.*)", re.I)
_MONEY = re.compile(r"(?:money|unlimited) +(?:game|match|play|session)s?\.?", re.I)
_RATING = re.compile(r"([0-9]{3,4}(?:[.,][0-9]+)?)(?:/([0-9]+))?")
_SCORE = re.compile(r": *([0-9]{1,6})")
_GARBLED_EMPTY_NAME = re.compile(r" *: [0-9]+  +[^:]*(?=: *[0-9]+[^:]*: *[0-9]+ *$)")
_KEPT_TAGS = re.compile(
    r"site|matchid|player[12](?:elo|rating)?|(?:event)?(?:date|time)|varia(?:tion|nt)"
    r"|crawford|jacoby|cube(?:limit)?|(?:match)?length"
)


class ScoreLine(NamedTuple):
    """The left and the right player, before a game."""

    players: tuple[str, str]
    ratings: tuple[float | None, float | None]
    score: tuple[int, int]


@dataclass
class Preamble:
    """The lines that come before a game."""

    tags: dict[str, str] = field(default_factory=dict)
    length: int | None = None
    length_line: int | None = None
    is_certain: bool = False
    """Whether the length stood alone on its line, rather than opening a sentence."""
    is_simulated: bool = False

    def add(self, text: str, line: int) -> bool:
        """Take in a line if it is a tag or the match's length."""
        if len(text) > _MAX_HEADER_CHARS:
            return False
        text = " ".join(text.split())
        if text.startswith(f"; {SIMULATED}"):
            self.is_simulated = True
            return True
        if tag := _TAG.fullmatch(text):
            key = (tag[1] or tag[3]).lower().replace(" ", "")
            if _KEPT_TAGS.fullmatch(key):
                self.tags[key] = (tag[2] if tag[1] else tag[4]).strip()
            return True
        stated = _LENGTH.match(text)
        if not stated and not _MONEY.fullmatch(text):
            return False
        is_certain = stated is not None and not stated[2].strip(" .")
        if is_certain or not self.is_certain:
            self.length = int(stated[1]) if stated else 0
            self.length_line, self.is_certain = line, is_certain
        return True

    def names(self) -> set[str]:
        """The players that the tags name."""
        return {clean_name(self.tags[key]) for key in ("player1", "player2") if key in self.tags}

    def header(self, first: ScoreLine, line: int, notes: list[Note]) -> Header:
        """The header of the match whose first score line this is."""
        tags = self.tags
        check_variant_name(tags.get("variation") or tags.get("variant") or "", line)
        length = self.length
        tagged = tags.get("matchlength") or tags.get("length") or ""
        if length is None and re.fullmatch("[0-9]{1,9}", tagged):
            length = int(tagged)
        if length is None:
            raise ParseError(
                'the match has no length; add a line such as "7 point match" above its first '
                'game, or "0 point match" for money play',
                line,
            )
        if length > MAX_MATCH_LENGTH:
            cause = f"a match to {length} is over the limit of {MAX_MATCH_LENGTH} points"
            raise LimitError(cause, self.length_line)
        started_at, has_time = read_date(
            tags.get("eventdate") or tags.get("date", ""),
            tags.get("eventtime") or tags.get("time", ""),
            notes,
        )
        left, right = (first.ratings[seat] or self._rating(first, seat) for seat in (0, 1))
        match_id = "".join(filter(str.isprintable, tags.get("matchid", "")))[:MAX_NAME_CHARS]
        return Header(
            players=first.players,
            length=length,
            started_at=started_at,
            has_time=has_time,
            ratings=(left, right),
            crawford_rule=self.switch("crawford") is not False,
            jacoby=not length and bool(self.switch("jacoby")),
            site_match_id=match_id or None,
            is_simulated=self.is_simulated,
        )

    def cube_limit(self) -> int | None:
        """The highest value that the tags allow the cube."""
        if self.switch("cube") is False:
            return 1
        written = self.tags.get("cubelimit", "")
        return int(written) if re.fullmatch("[1-9][0-9]{0,8}", written) else None

    def switch(self, key: str) -> bool | None:
        """A tag that is on or off; None if it is absent."""
        value = self.tags.get(key, "").lower()
        return value not in ("off", "no", "false", "0") if value else None

    def _rating(self, first: ScoreLine, seat: int) -> float | None:
        """Tags are paired with seats by name, since player 1 can be in either column."""
        keys = [
            key
            for key in ("player1", "player2")
            if key in self.tags and clean_name(self.tags[key]) == first.players[seat]
        ]
        if len(keys) != 1:
            return None
        written = self.tags.get(f"{keys[0]}elo") or self.tags.get(f"{keys[0]}rating", "")
        found = _RATING.fullmatch(written)
        if found is None:
            return None
        rating = float(found[1].replace(",", "."))
        is_placeholder = rating == 1600 and found[2] == "0"  # eXtreme Gammon's, for anyone.
        return None if is_placeholder else rating or None


def read_score_line(text: str, line: int, known: Collection[str]) -> ScoreLine:
    """Read "ana : 0    bob : 2". Names hold anything, so `known` names help to find the middle."""
    if garbled := _GARBLED_EMPTY_NAME.match(text[:_MAX_HEADER_CHARS]):
        text = text[garbled.end() :]
    body, _, right_score = text.strip().rpartition(":")
    readings = []
    if len(text) < _MAX_HEADER_CHARS and re.fullmatch(r" *[0-9]{1,6}", right_score):
        for found in list(_SCORE.finditer(body))[:5]:
            left, left_rating = split_name(body[: found.start()], line)
            # After a long name no space is left, and the other name may open with a digit.
            for end in range(found.end(), found.start(1), -1):
                rest = body[end:]
                right, right_rating = split_name(rest, line)
                spaces = len(rest) - len(rest.lstrip())
                is_number = not re.match("0.", body[found.start(1) : end])
                rank = (left in known) + (right in known), spaces > 1, is_number, spaces
                score = int(body[found.start(1) : end]), int(right_score)
                readings.append(
                    (rank, ScoreLine((left, right), (left_rating, right_rating), score))
                )
    if not readings:
        raise ParseError(f'a score line such as "ana : 0   bob : 2" is missing{_shown(text)}', line)
    return max(readings, key=lambda reading: reading[0])[1]


def _shown(text: str) -> str:
    """Only a row is quoted: anything else here would hold the players' names."""
    return f" before {quote(text.strip())}" if re.match(r" *[0-9]+\)", text) else ""
