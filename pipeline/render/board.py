"""Draw a position as inline SVG. Blue is on roll and bears off at the bottom right."""

from functools import cache

from parsers.rules.board import BAR, OFF, SIDE, pips
from parsers.rules.position import Position
from pipeline.props.words.position import describe_position

_POINT = 24  # A point's width, and nearly a checker's.
_RADIUS = 11
_STACK = 5
_LEFT, _TOP = 38, 38
_RIGHT, _BOTTOM = _LEFT + 13 * _POINT, _TOP + 256
_MIDDLE = (_TOP + _BOTTOM) // 2
_BAR_X = _LEFT + 6 * _POINT + _POINT // 2
_WIDTH, _HEIGHT = _RIGHT + 38, _BOTTOM + 38

_INK, _FRAME, _FELT = "#1f2933", "#6b5b48", "#f6f0e2"
_POINTS = ("#b9a583", "#e2d5b8")
_BLUE, _WHITE = "#0b62a4", "#ffffff"
_SPOTS = {
    1: ((0, 0),),
    2: ((-1, 1), (1, -1)),
    3: ((-1, 1), (0, 0), (1, -1)),
    4: ((-1, -1), (-1, 1), (1, -1), (1, 1)),
    5: ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)),
    6: ((-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)),
}


def draw_board(position: Position) -> str:
    """The board with its pip counts, score, cube and dice. It holds no text from any file."""
    return "".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
            f'class="prop-board" role="img" aria-label="{_alternative(position)}" '
            'font-family="system-ui, sans-serif" font-size="11" text-anchor="middle" '
            f'fill="{_INK}">',
            _box(0, 0, _WIDTH, _HEIGHT, _WHITE, "none"),
            _empty_board(),
            _checkers(position, is_blue=True),
            _checkers(position, is_blue=False),
            _cube(position),
            _dice(position),
            _captions(position),
            "</svg>",
        )
    )


def _box(x: float, y: float, width: float, height: float, fill: str, stroke: str = _INK) -> str:
    return (
        f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="2" fill="{fill}" '
        f'stroke="{stroke}"/>'
    )


def _text(x: float, y: float, text: object, style: str = "", fill: str = _INK) -> str:
    """Text whose middle is at `y`."""
    return f'<text x="{x}" y="{y + 4}" fill="{fill}" stroke="none" {style}>{text}</text>'


def _place(point: int) -> tuple[int, int, int]:
    """The middle of the base of Blue's `point`, and the way that it points: 1 is down."""
    column = 12 - point if point <= 12 else point - 13
    x = _LEFT + (column + (column >= 6)) * _POINT + _POINT // 2
    return (x, _BOTTOM, -1) if point <= 12 else (x, _TOP, 1)


@cache
def _empty_board() -> str:
    height = _BOTTOM - _TOP
    parts = [_box(_LEFT - 4, _TOP - 4, _WIDTH - _LEFT, height + 8, _FRAME, "none")]
    for x, width in ((_LEFT, 6 * _POINT), (_LEFT + 7 * _POINT, 6 * _POINT), (_RIGHT + 4, 26)):
        parts.append(_box(x, _TOP, width, height, _FELT, "none"))
    outlines = ["", ""]
    for point in range(1, BAR):
        x, y, way = _place(point)
        outlines[point % 2] += f"M{x - _POINT // 2} {y}h{_POINT}L{x} {y + way * 108}z"
        parts.append(f'<text x="{x}" y="{y - way * 11 + 4}">{point}</text>')
    parts += map('<path d="{}" fill="{}"/>'.format, outlines, _POINTS)
    return "".join(parts)


@cache
def _stack(x: int, y: int, way: int, count: int, room: int, ink: str) -> str:
    """Checkers from (x, y). Where they do not fit, the last one shows their number."""
    centres = [y + way * _RADIUS * (2 * at + 1) for at in range(min(count, room))]
    circles = "".join(f'<circle cx="{x}" cy="{at}" r="{_RADIUS - 0.5}"/>' for at in centres)
    label = _text(x, centres[-1], count, 'font-weight="700"', ink) if count > room else ""
    return circles + label


def _checkers(position: Position, *, is_blue: bool) -> str:
    counts = position.board[:SIDE] if is_blue else position.board[SIDE:]
    name, fill, ink = ("blue", _BLUE, _WHITE) if is_blue else ("white", _WHITE, _INK)
    parts = [
        _stack(*_place(point if is_blue else BAR - point), counts[point], _STACK, ink)
        for point in range(1, BAR)
    ]
    # A checker on the bar waits beside the board that it must enter.
    home, outward = (_BOTTOM, -1) if is_blue else (_TOP, 1)
    parts.append(_stack(_BAR_X, _MIDDLE + outward * 20, outward, counts[BAR], 4, ink))
    for borne_off in range(counts[OFF]):
        parts.append(_box(_RIGHT + 6, home + outward * (4 + 7 * borne_off) - 3, 22, 6, fill))
    if counts[OFF]:
        parts.append(_text(_RIGHT + 17, home + outward * (7 * counts[OFF] + 9), counts[OFF]))
    return f'<g class="{name}" fill="{fill}" stroke="{_INK}">{"".join(parts)}</g>'


def _cube(position: Position) -> str:
    if position.cube == 1 and (position.crawford or position.length == 1):
        return ""
    y = {"centre": _MIDDLE, "roller": _BOTTOM - 14, "opponent": _TOP + 14}[position.owner]
    size = 14 if position.cube < 100 else 10
    label = _text(16, y + 0.5, position.cube, f'font-size="{size}" font-weight="700"')
    return f'<g class="cube">{_box(2, y - 14, 28, 28, _WHITE)}{label}</g>'


def _dice(position: Position) -> str:
    parts = []
    for shift, die in zip((-16, 16), position.dice or (), strict=False):
        x = _LEFT + 10 * _POINT + shift
        spots = "".join(
            f'<circle cx="{x + 6 * across}" cy="{_MIDDLE + 6 * down}" r="2.3"/>'
            for across, down in _SPOTS[die]
        )
        face = _box(x - 12, _MIDDLE - 12, 24, 24, _BLUE)
        parts.append(f'<g class="die" fill="{_WHITE}">{face}{spots}</g>')
    return "".join(parts)


def _captions(position: Position) -> str:
    parts = []
    names = ("Blue, on roll", "White")
    for name, count, points, y in zip(
        names, pips(position.board), position.score, (_HEIGHT - 9, 9), strict=True
    ):
        standing = "Money, Jacoby" if position.jacoby else "Money"
        if position.length:
            standing = f"Score {points} of {position.length}"
            if position.length > 1 and points == position.length - 1:
                standing += ", Crawford" if position.crawford else ", post-Crawford"
        style = 'font-size="12" font-weight="600" text-anchor='
        parts.append(_text(_LEFT - 4, y, f"{name}: {count} pips", f'{style}"start"'))
        if position.length or name == "White":
            parts.append(_text(_WIDTH - 4, y, standing, f'{style}"end"'))
    return "".join(parts)


def _alternative(position: Position) -> str:
    """The whole position in words, each side counting the points from its own end."""
    sides = []
    for name, counts in (("Blue", position.board[:SIDE]), ("White", position.board[SIDE:])):
        places = {BAR: "on the bar", OFF: "off"}
        listed = ", ".join(
            f"{counts[point]} {places.get(point, f'on its {point}')}"
            for point in reversed(range(SIDE))
            if counts[point]
        )
        sides.append(f"{name} has {listed}.")
    return f"Backgammon board. {describe_position(position)} {' '.join(sides)}"
