"""Read SGF, as Backgammon Hub writes it and as GNU Backgammon does, with or without analysis."""

import re
from collections import Counter
from datetime import datetime
from functools import lru_cache

from parsers.errors import LimitError, NotAMatchError, ParseError, UnsupportedError, quote
from parsers.export import Contents, Export
from parsers.limits import MAX_CUBE, MAX_GAMES, MAX_MATCH_LENGTH, MAX_TURNS
from parsers.rules.board import BAR, OFF, Board, Steps, make_board
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Claim, Game, Header, Kind, Match, Note, Setup, Turn
from parsers.rules.playthrough import check_match, drop_doubled_roll, is_same_roll
from parsers.sgf.analysis import finish_analysis, read_analysis
from parsers.sgf.syntax import Node, read_nodes, split_values, unescape
from parsers.text import clean_name

LETTERS = ("zabcdefghijklmnopqrstuvwxy", "zxwvutsrqponmlkjihgfedcbay")
"""For each seat, the letters of its own points from off (0) to the bar (25)."""

_MAX_NODES = 300_000
_HUB_NAME = re.compile(r"(?:.*/)?(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d)[^/]*", re.ASCII | re.DOTALL)
_START = re.compile(r"\s*\(\s*;\s*[A-Z]")
_MOVE = re.compile(r"([1-6])([1-6])((?:[a-y][a-xz]){0,4})")
_RESULT = re.compile(r"([WB])\+(\d{1,6})(R\w*)?")
_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)")
_CUBE_ACTIONS: dict[str, Kind] = {"double": "double", "take": "take", "drop": "drop"}
_OWNERS = {"w": 0, "b": 1, "c": -1}
_SEATS = {"W": 0, "B": 1}
_SETUP = frozenset(("AE", "AW", "AB", "CV", "CP"))


def recognises(export: Export) -> bool:
    """Whether the file opens as SGF does."""
    return _START.match(export.text) is not None


def read(export: Export, met: MatchEquityTable) -> Contents:
    matches = read_sgf_matches(export.text, met)
    _add_time_from_name(matches[0], export.name)
    return Contents(matches)


def _add_time_from_name(match: Match, name: str) -> None:
    """Backgammon Hub writes the day in the file and the time in its name."""
    header = match.header
    found = _HUB_NAME.fullmatch(name.replace("\\", "/"))
    if found is None or header.started_at is None or header.has_time:
        return
    try:
        time = datetime.strptime(found[1], "%Y-%m-%dT%H-%M-%S")
    except ValueError:
        return
    if time.date() == header.started_at.date():
        match.header = header.model_copy(update={"started_at": time, "has_time": True})


def read_sgf_matches(text: str, met: MatchEquityTable) -> list[Match]:
    """Read and check every match in the text. Cube analysis is converted to EMG under `met`."""
    readers: list[_Reader] = []
    for count, (line, is_root, node) in enumerate(read_nodes(text)):
        if count > _MAX_NODES:
            raise LimitError(f"the file has over {_MAX_NODES:,} turns", line)
        if is_root:
            header, index, score = _read_root(node, line)
            if not readers or not readers[-1].continues_with(header, index, score):
                readers.append(_Reader(header, node))
            readers[-1].start_game(node, score, line)
        readers[-1].add(node, line)
    if not readers:
        raise ParseError("the file holds no game", 1)
    return [reader.finish(met) for reader in readers]


def read_sgf(text: str, met: MatchEquityTable) -> Match:
    """Read and check a text that holds one match."""
    first, *others = read_sgf_matches(text, met)
    if others:
        raise ParseError("a second match starts here", others[0].games[0].line)
    return first


def _read_root(node: Node, line: int) -> tuple[Header, int | None, tuple[int, int]]:
    """A game's header, its index in the match, and the score before it."""
    if node.get("GM", "1").strip() != "6" and "MI" not in node:
        raise NotAMatchError("an SGF file of another game than backgammon", line)
    rules = node.get("RU", "").split(":")
    for rule in rules:
        if rule.startswith(("Nackgammon", "Hypergammon")):
            raise UnsupportedError(f"{quote(rule)} is a variant that is not read", line)
    facts = {"length": 0, "ws": 0, "bs": 0}
    for value in split_values(node["MI"]) if "MI" in node else ():
        key, _, number = value.partition(":")
        if key in ("length", "game", "ws", "bs"):
            if not re.fullmatch(r"[0-9]{1,6}", number.strip()):
                raise ParseError(f"{quote(value)} in the match information is no number", line)
            facts[key] = int(number)
    if facts["length"] > MAX_MATCH_LENGTH:
        raise LimitError(f"a match to {facts['length']} is over {MAX_MATCH_LENGTH} points", line)
    header = Header(
        players=(_name(node, "PW"), _name(node, "PB")),
        length=facts["length"],
        ratings=(_rating(node, "WR"), _rating(node, "BR")),
        crawford_rule="Crawford" in rules or facts["length"] <= 1,
        jacoby="Jacoby" in rules and not facts["length"],
    )
    return header, facts.get("game"), (facts["ws"], facts["bs"])


def _name(node: Node, key: str) -> str:
    return clean_name(unescape(node.get(key, "")))


def _rating(node: Node, key: str) -> float | None:
    found = re.match(r"\s*([0-9]{3,4}(?:\.[0-9]+)?)(?![0-9])", node.get(key, ""))
    return float(found[1]) if found and float(found[1]) else None


@lru_cache(maxsize=1 << 16)
def _read_move(seat: int, value: str) -> tuple[Kind, int, int, Steps | None] | None:
    value = value.partition("]")[0].strip() if value.endswith("[") else value.strip()
    if value in _CUBE_ACTIONS:
        return _CUBE_ACTIONS[value], 0, 0, None
    found = _MOVE.fullmatch(value)
    if found is None:
        return None
    low, high = sorted((int(found[1]), int(found[2])))
    points = [LETTERS[seat].index(letter) for letter in found[3]]
    return "roll", high, low, tuple(zip(points[::2], points[1::2], strict=True))


class _Reader:
    """One match, as its nodes go by."""

    def __init__(self, header: Header, root: Node) -> None:
        self.match = Match(header, [], "sgf")
        self.engine = " ".join(clean_name(root.get("AP", "unknown")).split(":"))[:60]
        self.plies = -1
        self.totals: list[str] = []
        self.resigned: list[bool] = []
        self.setup: Setup | None = None
        self.on_roll: int | None = None
        if written := root.get("DT", "").strip():
            try:
                year, month, day = map(int, _DATE.findall(written)[0])
                self.match.header = header.model_copy(
                    update={"started_at": datetime(year, month, day)}
                )
            except (IndexError, ValueError):
                self.match.notes.append(Note("date", f"{quote(written)} is no date; none is kept"))

    def continues_with(self, header: Header, index: int | None, score: tuple[int, int]) -> bool:
        """Whether a game belongs to this match, rather than to the next one in the file."""
        ours = self.match.header
        if header.length != ours.length or header.players not in (ours.players, ("", "")):
            return False
        return score != (0, 0) or bool(index)

    def start_game(self, root: Node, score: tuple[int, int], line: int) -> None:
        if len(self.match.games) == MAX_GAMES:
            raise LimitError(f"the match has over {MAX_GAMES} games", line)
        game = Game(score, line=line, crawford="CrawfordGame" in root.get("RU", ""))
        result = _RESULT.fullmatch(written := root.get("RE", "").strip())
        self.match.games.append(game)
        if result:
            game.claim = Claim(_SEATS[result[1]], int(result[2]))
        elif written:
            message = f"the result {quote(written)} cannot be read"
            self.match.notes.append(Note("result", message, len(self.match.games)))
        self.resigned.append(bool(result and result[3]))
        self.totals.append(root.get("GS", ""))
        self.setup = self.on_roll = None

    def _error(self, cause: str, line: int) -> ParseError:
        games = self.match.games
        return ParseError(f"game {len(games)}, turn {len(games[-1].turns) + 1}: {cause}", line)

    def add(self, node: Node, line: int) -> None:
        turns = self.match.games[-1].turns
        if not _SETUP.isdisjoint(node):
            self._read_setup(node, line)
        if "PL" in node:
            self.on_roll = _SEATS.get(node["PL"].strip().upper())
        if "W" in node or "B" in node:
            if "W" in node and "B" in node:
                raise self._error("two moves stand in one node, with no ';' between them", line)
            seat, value = (0, node["W"]) if "W" in node else (1, node["B"])
            move = _read_move(seat, value) if len(value) < 40 else None
            if move is None:
                raise self._error(f"{quote(value)} is not a roll or a cube action", line)
            turn = Turn(move[0], seat, move[1], move[2], move[3])
        elif "DI" in node:
            move = _read_move(0, node["DI"][:40])
            if move is None or move[3] != () or self.on_roll is None:
                raise self._error(f"{quote(node['DI'])} is not a roll by a named player", line)
            turn = Turn("roll", self.on_roll, move[1], move[2], play="unplayed")
        else:
            for name, value in node.items():
                if name != "C" and len(name) < 3 and _MOVE.fullmatch(value) and len(value) > 2:
                    raise self._error(f"the move {quote(f'{name}[{value}]')} has no player", line)
            return
        turn.line = line
        if turns and turns[-1].play and is_same_roll(turns[-1], turn):
            last = turns.pop()  # The dice were set, and are now played or set again.
            self.setup = self.setup or last.setup
        if self.setup is not None:
            turn.setup, self.setup = self.setup, None
        if len(node) > 1:
            try:
                self.plies = max(self.plies, read_analysis(node, turn))
            except (ValueError, IndexError):
                raise self._error("the analysis cannot be read", line) from None
            if turn.play == "unplayed":
                turn.move_error = turn.win_chance = None
        if len(turns) == MAX_TURNS:
            raise LimitError(f"game {len(self.match.games)} has over {MAX_TURNS} turns", line)
        turns.append(turn)

    def _read_setup(self, node: Node, line: int) -> None:
        setup = self.setup or Setup()
        if "AE" in node or "AW" in node or "AB" in node:
            setup = setup._replace(board=self._read_board(node, line))
        if "CV" in node:
            cubes = {str(2**power): 2**power for power in range(MAX_CUBE.bit_length())}
            if node["CV"] not in cubes:
                raise self._error(f"{quote(node['CV'])} is not a cube value", line)
            setup = setup._replace(cube=cubes[node["CV"]])
        if "CP" in node:
            if node["CP"].lower() not in _OWNERS:
                raise self._error(f"{quote(node['CP'])} is not a cube owner", line)
            setup = setup._replace(owner=_OWNERS[node["CP"].lower()])
        self.setup = setup

    def _read_board(self, node: Node, line: int) -> Board:
        if node.get("AE") != "a:y":
            raise self._error("a position is set without first clearing the whole board", line)
        sides = []
        for letters, key in zip(LETTERS, ("AW", "AB"), strict=True):
            values = split_values(node[key]) if node.get(key) else []
            side = Counter(letters.find(value) if len(value) == 1 else -1 for value in values)
            del side[OFF]
            if not side or min(side) < 0 or max(side) > BAR:
                raise self._error("a position that is set has a side on no known point", line)
            sides.append(side)
        try:
            return make_board(*sides)
        except ValueError as error:
            raise self._error(f"the position is impossible: {error}", line) from None

    def finish(self, met: MatchEquityTable) -> Match:
        for number, game in enumerate(self.match.games, 1):
            drop_doubled_roll(game, number, self.match.notes)
        match = check_match(self.match)
        for number, (game, resigned) in enumerate(zip(match.games, self.resigned, strict=True), 1):
            if game.ending == "resigned" and not resigned and game.claim:
                message = "the game has a result, but no last move, pass or resignation"
                match.notes.append(Note("result", message, number))
        finish_analysis(match, self.plies, self.engine, self.totals, met)
        return match
