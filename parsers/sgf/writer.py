"""Write a match as SGF, without its analysis."""

from parsers.rules.board import BAR, SIDE
from parsers.rules.model import SIMULATED, Game, Header, Match, Setup, Turn
from parsers.sgf.game import LETTERS
from parsers.sgf.syntax import escape

_COLOURS = "WB"


def write_sgf(match: Match, hub: bool = False, *, comment: str | None = None) -> str:
    """The match as GNU Backgammon lays it out, or with `hub` as Backgammon Hub does."""
    comment = comment or (SIMULATED if match.header.is_simulated else None)
    return "".join(
        _game(match.header, game, index, hub, None if index else comment)
        for index, game in enumerate(match.games)
    )


def _game(header: Header, game: Game, index: int, hub: bool, comment: str | None) -> str:
    white, black = map(escape, header.players)
    dated = header.started_at if hub or not index else None
    date = f"DT[{dated.date().isoformat()}]" if dated else ""
    info = f"MI[length:{header.length}][game:{index}]"
    ws, bs = game.score
    root = "(;FF[4]GM[6]CA[UTF-8]AP[pipeline]"
    if hub:
        root += f"{date}{info}[bs:{bs}][ws:{ws}]PB[{black}]PW[{white}]"
    else:
        root += f"{info}[ws:{ws}][bs:{bs}]PW[{white}]PB[{black}]{date}"
    if not index:
        ratings = zip(_COLOURS, header.ratings, strict=True)
        root += "".join(f"{colour}R[{rating:g}]" for colour, rating in ratings if rating)
    rules = [
        *([] if header.has_cube else ["NoCube"]),
        *(["Crawford"] if header.crawford_rule and header.length else []),
        *(["CrawfordGame"] if game.crawford else []),
        *(["Jacoby"] if header.jacoby else []),
    ]
    if rules:
        root += f"RU[{':'.join(rules)}]"
    if game.winner is not None:
        resigned = "" if game.ending in ("borne off", "passed") else "R"
        root += f"RE[{_COLOURS[game.winner]}+{game.points}{resigned}]"
    if comment:
        root += f"GC[{escape(comment)}]"
    nodes = [root]
    for turn in game.turns:
        if turn.setup is not None:
            nodes += _setup(turn.setup, turn.seat)
        nodes.append(_turn(turn))
    return "\n;".join(nodes) + ")\n"


def _setup(setup: Setup, seat: int) -> list[str]:
    nodes = []
    if setup.board is not None:
        node = f"PL[{_COLOURS[seat]}]AE[a:y]"
        for side, colour in enumerate(_COLOURS):
            node += f"A{colour}" + "".join(
                f"[{LETTERS[side][point]}]" * setup.board[side * SIDE + point]
                for point in range(1, BAR + 1)
            )
        nodes.append(node)
    if setup.cube is not None:
        nodes.append(f"CV[{setup.cube}]")
    if setup.owner is not None:
        nodes.append(f"CP[{'wbc'[setup.owner]}]")
    return nodes


def _turn(turn: Turn) -> str:
    colour = _COLOURS[turn.seat]
    if turn.kind != "roll":
        return f"{colour}[{turn.kind}]"
    if turn.steps is None:
        return f"PL[{colour}]DI[{turn.high}{turn.low}]"
    letters = LETTERS[turn.seat]
    steps = "".join(letters[source] + letters[target] for source, target in turn.steps)
    return f"{colour}[{turn.high}{turn.low}{steps}]"
