"""Write a match as Jellyfish-style text, in the layout of GNU Backgammon's .mat export."""

from parsers.rules.board import BAR, SIDE, START, Board, flip, force_play
from parsers.rules.model import Game, Match, Turn

_CELL = 27
_NAME = 30


def write_mat(match: Match) -> str:
    """The text of a checked match. The format holds no analysis and no cube that was set up."""
    header = match.header
    tags = {}
    if header.site_match_id:
        tags["Match ID"] = header.site_match_id
    for seat, rating in enumerate(header.ratings):
        if any(header.ratings):
            tags[f"Player {seat + 1}"] = header.players[seat]
        if rating:
            tags[f"Player {seat + 1} Elo"] = f"{rating:.2f}"
    if header.started_at:
        tags["EventDate"] = f"{header.started_at:%Y.%m.%d}"
        if header.has_time:
            tags["EventTime"] = f"{header.started_at:%H.%M.%S}".removesuffix(".00")
    if not header.length:
        tags["Jacoby"] = "On" if header.jacoby else "Off"
    if not header.crawford_rule:
        tags["Crawford"] = "Off"
    lines = [f'; [{key} "{" ".join(value.split())}"]' for key, value in tags.items()]
    lines += [""] * bool(tags) + [f" {header.length} point match", ""]
    for number, game in enumerate(match.games, 1):
        left, right = (
            f"{' '.join(name.split())} : {score}"
            for name, score in zip(header.players, game.score, strict=True)
        )
        lines += [f" Game {number}", f" {left + ' ':<{_NAME}} {right}", *_rows(match, game)]
        if game.winner is not None and not (match.cut_off and game is match.games[-1]):
            points = f"{game.points} point{'s' * (game.points != 1)}"
            lines.append(f"{'':<{34 if game.winner else 6}}Wins {points}")
        lines.append("")
    return "\n".join(lines) + "\n"


def _rows(match: Match, game: Game) -> list[str]:
    cells: list[str] = []

    def put(seat: int, text: str) -> None:
        cells.extend([""] * ((len(cells) + seat) % 2) + [text])

    doubles = 0  # In a row: the second is a beaver.
    for index, turn in enumerate(game.turns):
        if turn.setup and turn.setup.board and (index or turn.board != START):
            position = _position(match, game, turn)
            if index and game.turns[index - 1].play in ("illegal", "missing"):
                cells[-1] = f"{cells[-1][:3]} {position}"
            else:
                put(1 - turn.seat, position)
        if turn.kind == "roll":
            put(turn.seat, f"{turn.high}{turn.low}: {_play(turn)}")
        elif turn.kind == "double":
            value = turn.cube * (4 if doubles else 2)
            put(turn.seat, f" {'Beavers' if doubles else 'Doubles'} => {value}")
        elif turn.kind == "drop":
            put(turn.seat, " Drops")
        elif doubles < 2 or turn is game.turns[-1]:
            put(turn.seat, " Takes")
        doubles = doubles + 1 if turn.kind == "double" else 0
    cells += [""] * (len(cells) % 2)
    return [
        f"{at // 2 + 1:3}) {cells[at]:<{_CELL}} {cells[at + 1]}".rstrip()
        for at in range(0, len(cells), 2)
    ]


def _play(turn: Turn) -> str:
    if turn.steps is None:
        return {"illegal": "Illegal play", "unplayed": "????"}.get(turn.play or "", "")
    if not turn.steps and turn.play != "legal":
        return "Cannot Move"
    board: Board | None = turn.board
    words = []
    for step in turn.steps:
        after = force_play(board, (step,)) if board else None
        is_hit = board is not None and after is not None and after[-1] > board[-1]
        words.append(f"{step[0]}/{step[1]}{'*' * is_hit}")
        board = after
    return " ".join(words)


def _position(match: Match, game: Game, turn: Turn) -> str:
    """A board that is set before a turn, in Snowie's notation."""
    assert turn.setup is not None
    assert turn.setup.board is not None
    seat, header = turn.seat, match.header
    board = flip(turn.setup.board) if seat else turn.setup.board
    names = [" ".join(name.replace(";", " ").split()) for name in header.players]
    owner = 0 if turn.owner < 0 else 1 if turn.owner == seat else -1
    fields = (
        *(header.length, int(header.jacoby), 0, int(not header.length), seat),
        *(names[seat], names[1 - seat], int(bool(game.crawford))),
        *(game.score[seat], game.score[1 - seat], turn.cube, owner, -board[SIDE + BAR]),
        *(board[point] - board[SIDE + BAR - point] for point in range(1, BAR)),
        *(board[BAR], turn.high, turn.low),
    )
    return f"Illegal play ({''.join(f'{field};' for field in fields)})"
