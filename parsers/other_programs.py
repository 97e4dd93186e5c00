"""Backgammon formats that are known and not read, so that a match in one is never lost unseen."""

import re
from typing import NamedTuple

_VIA_GNUBG = (
    "import the file into GNU Backgammon, save the match (File > Save), and ingest the .sgf file"
)
_EXPORT = "export the match from there as Jellyfish text (.mat) or SGF, and ingest that"


class _Known(NamedTuple):
    name: str
    way_out: str
    suffixes: tuple[str, ...] = ()
    """That no other kind of file among a site's exports is likely to have."""
    pattern: str | None = None
    """Found near the start of the text."""


_KNOWN = (
    _Known("bgammon.org's replay format", _EXPORT, (".match",), r"\A\s*bgammon-replay\b"),
    _Known("the OGXM format (.ogxm, .gvab)", _EXPORT, (".ogxm", ".gvab", ".gva"), r"\AOGXM"),
    _Known("Gibbon's .gmd format", _EXPORT, (".gmd",), r"\A\s*GMD-\d"),
    _Known("JavaFIBS's match format", _EXPORT, (), r"\A\s*JavaFIBS\d{4}"),
    _Known(
        "GamesGrid's .sgg format", _VIA_GNUBG, (".sgg",), r"\A\s*\S.{0,80} vs\. .{1,80}\n+Game 1\. "
    ),
    _Known("GamesGrid's .cbg format", _EXPORT, (".cbg",)),
    _Known(
        "TrueMoneyGames' .tmg format", _VIA_GNUBG, (".tmg",), r"\A\s*MatchID: *\d+\nPlayer ?1: "
    ),
    _Known("the .gam format of several sites", _VIA_GNUBG, (".gam",), r"\Aboardid="),
    _Known("Hans Berliner's .bkg format", _VIA_GNUBG, (".bkg",)),
    _Known("Jellyfish's own format", _EXPORT, (".jfm",)),
    _Known("Snowie's own format", _EXPORT, (".snw",)),
    _Known("BGRoom's format", _VIA_GNUBG, (), r"\A\s*BGF version\b"),
    _Known(
        "FIBS's oldmoves format",
        _VIA_GNUBG,
        (".fibs", ".oldmoves"),
        r"^Score is \d+-\d+ in an? (?:\d+ point|unlimited) match\.?\s+\S+ is [XO] - ",
    ),
    _Known("a FIBS session log", _EXPORT, (), r"^board:[^:\n]+:[^:\n]+(?::-?\d+){40}"),
)
_PLAY = re.compile(r"(?i)(?<![\w/.-])[1-6][-, ]?[1-6]\W{1,4}(?:bar|\d\d?)/(?:off|\d\d?)(?!\w|/\d)")
_LEAST_PLAYS = 10


def name_format(text: str, suffix: str) -> str | None:
    """What to say of a file in one of these formats, by its content or else by its suffix."""
    by_content = (k for k in _KNOWN if k.pattern and re.search(k.pattern, text, re.MULTILINE))
    known = next(by_content, None) or next((k for k in _KNOWN if suffix in k.suffixes), None)
    return f"{known.name} is not read; {known.way_out}" if known else None


def is_known_suffix(suffix: str) -> bool:
    return any(suffix in known.suffixes for known in _KNOWN)


def lists_plays(text: str) -> bool:
    """Whether the text has many rolls with their plays, as a match in any notation does."""
    return len(_PLAY.findall(text)) >= _LEAST_PLAYS
