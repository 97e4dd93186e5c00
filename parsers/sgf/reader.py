"""Read SGF, as Backgammon Hub writes it and as GNU Backgammon does, with or without analysis."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import pairwise

from parsers.dates import read_date
from parsers.errors import LimitError, NotAMatchError, ParseError, UnsupportedError, quote
from parsers.export import Contents, Export
from parsers.limits import MAX_GAMES, MAX_MATCH_LENGTH
from parsers.names import clean_name
from parsers.rules.cube_limit import limit_cube
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import SIMULATED, Claim, Game, Header, Match, Note
from parsers.rules.playthrough import check_match, drop_doubled_roll
from parsers.sgf.analysis import Analysed, finish_analysis
from parsers.sgf.game import SEATS, SgfGameReader
from parsers.sgf.lettering import mend_lettering
from parsers.sgf.order import Placed, into_matches
from parsers.sgf.syntax import Node, Tree, read_trees, split_values, unescape
from parsers.text import legacy_encoding

_HUB_NAME = re.compile(r"(?:.*/)?(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d)[^/]*", re.ASCII | re.DOTALL)
_START = re.compile(r"\s*\(\s*;\s*[A-Z]")
_CHARSET = re.compile(rb"[];]\s*CA\s*\[\s*([\w.:-]{1,40})\s*\]")
_HEAD_BYTES = 20_000
_GAME_INFO = frozenset(("RE", "PW", "PB", "WR", "BR", "DT", "RU"))
_RESULT = re.compile(r"([WB])\+(?:(\d{1,6})(?:\.0+)?)? ?(?:[RTF]\w*)?", re.I | re.ASCII)
_clean_name = lru_cache(maxsize=2)(clean_name)  # Each game names the players again.


def recognises(export: Export) -> bool:
    """Whether the file opens as SGF does."""
    return _START.match(export.text) is not None


def read(export: Export, met: MatchEquityTable) -> Contents:
    left_out: list[ParseError] = []
    charset = _CHARSET.search(export.data, 0, _HEAD_BYTES)
    declared = legacy_encoding(charset[1].decode()) if charset else None
    if declared:
        export = replace(export, encoding=declared)
    matches = read_sgf_matches(export.text, met, left_out)
    _add_time_from_name(matches[0], export.name)
    assumed = None if declared else export.assumed_encoding
    return Contents(matches, left_out=left_out, assumed_encoding=assumed)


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


def read_sgf_matches(
    text: str, met: MatchEquityTable, left_out: list[ParseError] | None = None
) -> list[Match]:
    """Read and check every match in the text. Cube analysis is converted to EMG under `met`.

    The errors of matches that cannot be read go to `left_out`. Without it, or if no match can be
    read, the first is raised.
    """
    matches: list[Match] = []
    errors: list[ParseError] = []
    for games in into_matches(_placed_games(text, errors)):
        try:
            matches.append(_read_match(games, met))
        except ParseError as error:
            errors.append(error.with_traceback(None))
    errors.sort(key=lambda error: error.line or 0)
    if not matches or (errors and left_out is None):
        raise errors[0] if errors else ParseError("the file holds no game", 1)
    if left_out is not None:
        left_out += errors
    return matches


def read_sgf(text: str, met: MatchEquityTable) -> Match:
    """Read and check a text that holds one match."""
    first, *others = read_sgf_matches(text, met)
    if others:
        raise ParseError("a second match starts here", others[0].games[0].line)
    return first


def _placed_games(text: str, errors: list[ParseError]) -> Iterator[Placed]:
    for tree in read_trees(text):
        if (root := tree.root) is None:
            errors += [tree.fault] if tree.fault else []
            continue
        _gather_game_info(tree, root)
        try:
            facts = _read_facts(root, tree.line)
            players = _name(root, "PW"), _name(root, "PB")
        except ParseError as error:
            errors.append(tree.fault or error.with_traceback(None))
            continue
        score = facts["ws"], facts["bs"]
        claim = _claim(root.get("RE", ""), facts["length"], score)
        yield Placed(tree, root, players, facts["length"], facts["game"], score, claim)


def _claim(written: str, length: int, score: tuple[int, int]) -> Claim | None:
    """A result without points, as "B+R", is enough only for a winner who needs one."""
    result = _RESULT.fullmatch(written.strip())
    if result is None:
        return None
    seat = SEATS[result[1].upper()]
    if result[2]:
        return Claim(seat, int(result[2]))
    return Claim(seat, 1) if length - score[seat] == 1 else None


def _gather_game_info(tree: Tree, root: Node) -> None:
    """SGF lets the result, the players and the like stand in any node."""
    for _, node in tree.nodes:
        if isinstance(node, dict) and not _GAME_INFO.isdisjoint(node):
            for name in _GAME_INFO.intersection(node):
                if root.get(name, "") in ("", "?"):
                    root[name] = node[name]


def _read_facts(root: Node, line: int) -> dict[str, int]:
    """The match's length, a game's index in it, and the score before the game."""
    if root.get("GM", "1").strip() != "6" and "MI" not in root:
        raise NotAMatchError("an SGF file of another game than backgammon", line)
    facts = {"length": 0, "game": 0, "ws": 0, "bs": 0}
    for value in split_values(root["MI"]) if "MI" in root else ():
        key, _, number = value.strip().lower().partition(":")
        if key in facts:
            if not re.fullmatch(r"[0-9]{1,6}", number.strip()):
                raise ParseError(f"{quote(value)} in the match information is no number", line)
            facts[key] = int(number)
    return facts


def _rules(root: Node) -> list[str]:
    return re.findall(r"\w+", root.get("RU", "")[:200].lower())


def _read_header(games: list[Placed], notes: list[Note]) -> Header:
    first = games[0]
    roots = [game.root for game in games]
    line, root = first.tree.line, first.root
    for rule in (rule for each in roots for rule in _rules(each)):
        if rule.startswith(("nackgammon", "hypergammon")):
            raise UnsupportedError(f"{quote(rule.title())} is a variant that is not read", line)
    if first.length > MAX_MATCH_LENGTH:
        raise LimitError(f"a match to {first.length} is over {MAX_MATCH_LENGTH} points", line)
    rules = _rules(root)
    started_at, has_time = read_date(next((r["DT"] for r in roots if r.get("DT")), ""), "", notes)
    return Header(
        players=first.players,
        length=first.length,
        started_at=started_at,
        has_time=has_time,
        ratings=(_rating(root, "WR"), _rating(root, "BR")),
        crawford_rule="crawford" in rules or first.length <= 1,
        jacoby="jacoby" in rules and not first.length,
        is_simulated=root.get("GC", "").lstrip().startswith(SIMULATED),
    )


def _cube_limit(first: Placed) -> int | None:
    # SGF's own mark for a game without a cube also stands on the Crawford game.
    has_no_owner = first.root.get("CO") == "n" and first.length - 1 not in first.score
    return 1 if has_no_owner or "nocube" in _rules(first.root) else None


def _name(node: Node, key: str) -> str:
    return _clean_name(unescape(node.get(key, "")))


def _rating(node: Node, key: str) -> float | None:
    found = re.match(r"\s*([0-9]{3,4}(?:\.[0-9]+)?)(?![0-9])", node.get(key, ""))
    return float(found[1]) if found and float(found[1]) else None


def _read_match(games: list[Placed], met: MatchEquityTable) -> Match:
    if fault := next((game.tree.fault for game in games if game.tree.fault), None):
        raise fault
    if len(games) > MAX_GAMES:
        line = games[MAX_GAMES].tree.line
        raise LimitError(f"the match has over {MAX_GAMES} games", line)
    notes: list[Note] = []
    match = Match(_read_header(games, notes), [], "sgf", notes)
    readers = [_read_game(placed, number, notes) for number, placed in enumerate(games, 1)]
    match.games = [reader.game for reader in readers]
    for number, (before, after) in enumerate(pairwise(games), 2):
        if after.index > before.index + 1 and sum(after.score) > sum(before.score):
            message = f"the file goes from game {before.index + 1} to game {after.index + 1}"
            notes.append(Note("missing_games", message, number))
    mend_lettering(match)
    check_match(match)
    limit_cube(match, _cube_limit(games[0]))
    for reader in readers:
        if reader.game.ending == "resigned" and not reader.is_resigned and reader.game.claim:
            message = "the game has a result, but no last move, pass or resignation"
            notes.append(Note("result", message, reader.number))
    engine = " ".join(clean_name(games[0].root.get("AP", "unknown")[:99]).split(":"))
    finish_analysis(match, [reader.analysed for reader in readers], engine[:60], met)
    return match


def _read_game(placed: Placed, number: int, notes: list[Note]) -> SgfGameReader:
    line, root = placed.tree.line, placed.root
    game = Game(placed.score, [], placed.claim, "crawfordgame" in _rules(root), line)
    reader = SgfGameReader(game, number, notes, Analysed(root.get("GS", "")))
    reader.add(root, line, is_root=True)
    for line, node in placed.tree.nodes:
        if isinstance(node, list):
            reader.add_usual_rolls(node, line)
        else:
            reader.add(node, line, is_root=False)
    reader.close()
    drop_doubled_roll(game, number, notes)
    written = root.get("RE", "").strip()
    reader.is_resigned |= "R" in written
    if written and game.claim is None:
        notes.append(Note("result", f"the result {quote(written)} cannot be read", number))
    return reader
