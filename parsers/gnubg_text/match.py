"""Join the per-game files of GNU Backgammon's text export into matches."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from parsers.errors import ParseError
from parsers.export import Contents, Export
from parsers.gnubg_text.analysis import GameAnalysis
from parsers.gnubg_text.reader import HEADING, ExportedGame, Part, read_part
from parsers.rules.depth import Depths, cube_decisions, game_depths
from parsers.rules.met import MatchEquityTable
from parsers.rules.model import Match, Note
from parsers.rules.playthrough import check_match
from parsers.rules.variants import check_start

_GAME_NUMBER = re.compile(r"(?:_[0-9]{3}){1,4}(?=(?:\.[^./]*)?\Z)")


def recognises(export: Export) -> bool:
    """Whether the file opens as an export in English does."""
    return HEADING.match(export.text[:2000].lstrip()) is not None


def read(export: Export, met: MatchEquityTable) -> Contents:
    left_out: list[ParseError] = []
    part = read_part(export.text, left_out)
    return Contents(part=part, left_out=left_out, assumed_encoding=export.assumed_encoding)


def family(name: str) -> str:
    """The name that the files of one text export share.

    >>> family("club/m_002.txt.gz")
    'club/m.txt'
    """
    return _GAME_NUMBER.sub("", name.removesuffix(".gz"), count=1)


@dataclass
class _Chain:
    """The games of one match, and the files that hold them."""

    names: dict[str, None] = field(default_factory=dict)
    games: list[ExportedGame] = field(default_factory=list)

    def takes(self, following: ExportedGame) -> bool:
        last = self.games[-1]
        return (
            following.number > last.number
            and not last.is_last
            and following.header.players == last.header.players
            and following.header.length == last.header.length
            and following.header.started_at == last.header.started_at
            and all(map(int.__ge__, following.game.score, last.game.score))
        )


def join(
    parts: Sequence[tuple[str, Part]], met: MatchEquityTable
) -> list[tuple[list[str], Match | ParseError]]:
    """Join the named files of one family. Each match comes with the names of the files it used.

    A family can hold several matches, as when a short export is saved over a longer one.
    """
    chains: list[_Chain] = []
    for name, part in sorted(parts, key=lambda named: named[0]):
        for exported in part.games:
            is_copy = bool(chains) and exported == chains[-1].games[-1]
            if not is_copy:
                if not chains or not chains[-1].takes(exported):
                    chains.append(_Chain())
                chains[-1].games.append(exported)
            chains[-1].names[name] = None
    joined: list[tuple[list[str], Match | ParseError]] = []
    for chain in chains:
        try:
            joined.append((list(chain.names), _join(chain.games, met)))
        except ParseError as error:
            joined.append((list(chain.names), error))
    return joined


def _join(games: list[ExportedGame], met: MatchEquityTable) -> Match:
    match = Match(games[0].header, [], "gnubg-text")
    match.notes += [note for note in games[0].notes if note.game is None]
    expected, is_whole = 1, True
    for number, exported in enumerate(games, 1):
        match.games.append(replace(exported.game, turns=list(map(copy, exported.game.turns))))
        match.notes += [note._replace(game=number) for note in exported.notes if note.game == 0]
        if exported.number != expected or not is_whole:
            _note_gap(match, f"the export lacks some or all of game {expected - (not is_whole)}")
        expected, is_whole = exported.number + 1, exported.is_whole
    if not is_whole:
        match.cut_off = True
        message = "the file stops before its end, so the match is unfinished"
        match.notes.append(Note("cut_off", message, len(games)))
    check_match(match)
    for game in match.games:
        check_start(game)
    if is_whole and not games[-1].is_last and match.ending != "finished":
        match.cut_off, match.ending = True, "unfinished"
        message = f"the export lacks any games after game {expected - 1}; the match is unfinished"
        match.notes.append(Note("missing_games", message))
    _add_analysis(match, games, met)
    return match


def _note_gap(match: Match, cause: str) -> None:
    match.cut_off = True
    message = f"{cause}, so the match is kept as unfinished; ingest all of its files together"
    match.notes.append(Note("missing_games", message, len(match.games)))


def _find_cubeless_play(match: Match, games: list[ExportedGame]) -> None:
    """The export does not say that there was no cube, but its statistics count no decision."""
    header = match.header
    is_cubeless = (
        any(cube_decisions(game, header) for game in match.games)
        and match.ending != "unfinished"
        and all(turn.kind == "roll" for game in match.games for turn in game.turns)
        and all(each.totals and each.totals.counts_no_cube for each in games)
        and any(printed.candidates for each in games for printed in each.printed)
    )
    if is_cubeless:
        match.header = header.model_copy(update={"has_cube": False})
        message = "the statistics count no chance to double: read as played without a cube"
        match.notes.append(Note("cube", message))


def _add_analysis(match: Match, games: list[ExportedGame], met: MatchEquityTable) -> None:
    _find_cubeless_play(match, games)
    analyses = [
        GameAnalysis(game, exported.printed, exported.totals, match.header, met)
        for game, exported in zip(match.games, games, strict=True)
    ]
    fits_table = all(analysis.fits_table() for analysis in analyses)
    flaws = [analysis.apply() for analysis in analyses]
    depths = game_depths([analysis.depths for analysis in analyses])
    for at, (game, flaw, plies) in enumerate(zip(match.games, flaws, depths, strict=True)):
        game.coarse = any(turn.luck is not None for turn in game.turns)
        if flaw is None and plies is not None:
            game.plies, game.engine, game.coarse = plies, games[at].engine, True
        elif flaw and analyses[at].depths != Depths():
            message = f"{flaw}, so the game's errors were left out"
            match.notes.append(Note("partial_analysis", message, at + 1))
    if not fits_table:
        message = (
            f"analysed under another match equity table than {met.name}, "
            "so its luck and its figures in MWC are approximate"
        )
        match.notes.append(Note("met", message))
