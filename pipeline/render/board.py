"""Draw a position as inline SVG. Blue bears off at the bottom right.

`templates/pages/board.js` draws the same board in the browser, from `GEOMETRY` and `EMPTY_BOARD`.
"""

import math
from functools import cache

from parsers.rules.board import BAR, OFF, SIDE, Board, Steps, flip, pips
from parsers.rules.position import Position
from pipeline.props.words.position import describe_position

_POINT = 24  # A point's width, and nearly a checker's.
_CHECKER = 22
_LEFT, _TOP = 38, 38
_RIGHT, _BOTTOM = _LEFT + 13 * _POINT, _TOP + 256
_MIDDLE = (_TOP + _BOTTOM) // 2
_WIDTH, _HEIGHT = _RIGHT + 38, _BOTTOM + 38

_INK, _FRAME, _FELT, _ARROW = "#1f2933", "#6b5b48", "#f6f0e2", "#d55e00"
_POINTS = ("#b9a583", "#e2d5b8")
_NAMES, _COLOURS = ("Blue", "White"), ("#0b62a4", "#fff")
_SPOTS = {
    1: ((0, 0),),
    2: ((-1, 1), (1, -1)),
    3: ((-1, 1), (0, 0), (1, -1)),
    4: ((-1, -1), (-1, 1), (1, -1), (1, 1)),
    5: ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)),
    6: ((-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)),
}
_DICE_X = _LEFT + 10 * _POINT, _LEFT + 3 * _POINT
_CUBE_Y = _BOTTOM - 14, _TOP + 14, _MIDDLE
_PEN = f"font:11px system-ui,sans-serif;text-anchor:middle;fill:{_INK};stroke-linecap:round"


def _place(side: int, point: int) -> tuple[int, int, int, int]:
    """For a side's own point: its first checker, the way to the next, and how many are drawn."""
    home, outward = (_TOP, 1) if side else (_BOTTOM, -1)
    if point == OFF:
        return _RIGHT + 17, home + outward * 4, outward * 7, 15
    if point == BAR:  # Beside the board that the checker must enter.
        return _LEFT + 13 * _POINT // 2, _MIDDLE + outward * 31, outward * _CHECKER, 4
    blues = BAR - point if side else point
    column = 12 - blues if blues <= 12 else blues - 13
    x = _LEFT + (column + (column >= 6)) * _POINT + _POINT // 2
    base, way = (_BOTTOM, -1) if blues <= 12 else (_TOP, 1)
    return x, base + way * _CHECKER // 2, way * _CHECKER, 5


_PLACES = [[_place(side, point) for point in range(SIDE)] for side in (0, 1)]


def _box(x: int, y: int, width: int, height: int, fill: str, stroke: str = "") -> str:
    line = f' stroke="{stroke}"' if stroke else ""
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="2" fill="{fill}"{line}/>'


def _felt() -> str:
    height = _BOTTOM - _TOP
    parts = [
        _box(0, 0, _WIDTH, _HEIGHT, "#fff"),
        _box(_LEFT - 4, _TOP - 4, _WIDTH - _LEFT, height + 8, _FRAME),
    ]
    for x, width in ((_LEFT, 6 * _POINT), (_LEFT + 7 * _POINT, 6 * _POINT), (_RIGHT + 4, 26)):
        parts.append(_box(x, _TOP, width, height, _FELT))
    outlines = ["", ""]
    for point in range(1, BAR):
        x = _PLACES[0][point][0]
        y, tip = (_BOTTOM, -108) if point <= 12 else (_TOP, 108)
        outlines[point % 2] += f"M{x - _POINT // 2} {y}h{_POINT}l{-_POINT // 2} {tip}z"
    return "".join((*parts, *map('<path d="{}" fill="{}"/>'.format, outlines, _POINTS)))


def _numbers(points: range) -> str:
    return "".join(f'<text x="{_PLACES[0][point][0]}">{point}</text>' for point in points)


_PARTS = {"felt": _felt(), "near": _numbers(range(1, 13)), "far": _numbers(range(13, BAR))}
_NUMBERS_Y = _BOTTOM + 15, _TOP - 7

EMPTY_BOARD = "".join(f'<g id="{name}">{part}</g>' for name, part in _PARTS.items())
"""For the `<defs>` of a page with several boards."""

GEOMETRY = {
    "size": (_WIDTH, _HEIGHT),
    "places": _PLACES,
    "checker": _CHECKER,
    "middle": _MIDDLE,
    "numbersY": _NUMBERS_Y,
    "diceX": _DICE_X,
    "cubeY": _CUBE_Y,
    "spots": _SPOTS,
    "pen": _PEN,
    "colours": _COLOURS,
    "ink": _INK,
    "arrow": _ARROW,
}


def draw_board(position: Position) -> str:
    """By itself, with Blue on roll. It holds no text from any file."""
    near, far = (
        f'<g transform="translate(0 {y})">{_PARTS[name]}</g>'
        for name, y in zip(("near", "far"), _NUMBERS_Y, strict=True)
    )
    spoken = f"Backgammon board. {describe_position(position)} {_spoken(position.board)}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'class="prop-board" role="img" aria-label="{spoken}" style="{_PEN}">'
        f"{_PARTS['felt']}{near}{far}{_pieces(position, 0)}</svg>"
    )


def draw_turn(position: Position, play: Steps = ()) -> str:
    """For a page with `EMPTY_BOARD` and the pen. Seat 0 is Blue; the numbers are the mover's."""
    side = position.seat
    spoken = _spoken(flip(position.board) if side else position.board)
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" class="prop-board" role="img" '
        f'aria-label="{spoken}"><use href="#felt"/>'
        f'<use href="#near" y="{_NUMBERS_Y[side]}"/><use href="#far" y="{_NUMBERS_Y[1 - side]}"/>'
        f"{_pieces(position, side)}{_arrows(position.board, side, play)}</svg>"
    )


def _pieces(position: Position, side: int) -> str:
    """`side` is the colour on roll."""
    board = flip(position.board) if side else position.board
    return "".join(
        (
            _checkers(board[:SIDE], 0),
            _checkers(board[SIDE:], 1),
            _cube(position, side),
            _dice(position.dice, side) if position.dice else "",
            _captions(position, side),
        )
    )


@cache
def _stack(side: int, point: int, count: int) -> tuple[str, str]:
    """A dot for each checker. Where they do not fit, the last one shows their number."""
    x, y, way, room = _PLACES[side][point]
    dots = f"M{x} {y}h0" + f"m0 {way}h0" * (min(count, room) - 1)
    ink = "" if side else ' fill="#fff"'
    label = f'<text x="{x}" y="{y + way * (room - 1) + 4}"{ink}>{count}</text>'
    return dots.replace(" -", "-"), label * (count > room)


def _checkers(counts: bytes, side: int) -> str:
    stacks = [_stack(side, point, count) for point, count in enumerate(counts) if point and count]
    dots, labels = "".join(each[0] for each in stacks), "".join(each[1] for each in stacks)
    colour, (x, y, way, _) = _COLOURS[side], _PLACES[side][OFF]
    slabs = f"M{x - 8} {y}h16" + f"m-16 {way}h16" * (counts[OFF] - 1)
    drawn = ""
    for path, width, count in ((dots, _CHECKER, len(stacks)), (slabs, 6, counts[OFF])):
        if count and side:
            drawn += f'<path d="{path}" stroke="{_INK}" stroke-width="{width}"/>'
        if count:
            drawn += f'<path d="{path}" stroke="{colour}" stroke-width="{width - 1 - side}"/>'
    if counts[OFF]:
        labels += f'<text x="{x}" y="{y + way * (counts[OFF] + 1) + 3}">{counts[OFF]}</text>'
    return f'<g class="{_NAMES[side].lower()}">{drawn}{labels}</g>'


def _cube(position: Position, side: int) -> str:
    if position.cube == 1 and (position.crawford or position.length == 1):
        return ""
    y = _CUBE_Y[{"roller": side, "opponent": 1 - side, "centre": 2}[position.owner]]
    size = 14 if position.cube < 100 else 10
    return (
        f'<g class="cube">{_box(2, y - 14, 28, 28, "#fff", _INK)}'
        f'<text x="16" y="{y + 5}" font-size="{size}">{position.cube}</text></g>'
    )


@cache
def _dice(dice: tuple[int, int], side: int) -> str:
    faces = spots = ""
    for x, die in zip((_DICE_X[side] - 16, _DICE_X[side] + 16), dice, strict=True):
        faces += f"M{x - 12} {_MIDDLE - 12}h24v24h-24z"
        spots += "".join(
            f"M{x + 6 * across} {_MIDDLE + 6 * down}h0" for across, down in _SPOTS[die]
        )
    return (
        f'<g class="dice" stroke="{_INK}"><path d="{faces}" fill="{_COLOURS[side]}"/>'
        f'<path d="{spots}" stroke="{_INK if side else "#fff"}" stroke-width="4.6"/></g>'
    )


def _arrows(board: Board, side: int, play: Steps) -> str:
    """Each from the top checker of its point to where that one lands."""
    counts, path = list(board[:SIDE]), ""

    def top(point: int) -> tuple[int, int]:
        x, y, way, room = _PLACES[side][point]
        return x, y + way * (min(max(counts[point], 1), room) - 1)

    for source, target in play:
        x, y = top(source)
        counts[source] -= 1
        counts[target] += 1
        to_x, to_y = top(target)
        back = math.atan2(y - to_y, x - to_x)
        left, right = (
            f"{to_x + 10 * math.cos(angle):.0f} {to_y + 10 * math.sin(angle):.0f}"
            for angle in (back - 0.5, back + 0.5)
        )
        path += f"M{x} {y} {to_x} {to_y} {left}M{to_x} {to_y} {right}"
    return (
        path and f'<path class="play" d="{path}" fill="none" stroke="{_ARROW}" stroke-width="3"/>'
    )


def _captions(position: Position, side: int) -> str:
    left = right = ""
    for seat, (count, points) in enumerate(zip(pips(position.board), position.score, strict=True)):
        colour = seat ^ side
        y = 13 if colour else _HEIGHT - 5
        standing = "Money, Jacoby" if position.jacoby else "Money"
        if position.length:
            standing = f"Score {points} of {position.length}"
            if position.length > 1 and points == position.length - 1:
                standing += ", Crawford" if position.crawford else ", post-Crawford"
        name = _NAMES[colour] + ("" if seat else ", on roll")
        left += f'<text x="{_LEFT - 4}" y="{y}">{name}: {count} pips</text>'
        if position.length or colour:
            right += f'<text x="{_WIDTH - 4}" y="{y}" text-anchor="end">{standing}</text>'
    return f'<g font-size="12" font-weight="600" text-anchor="start">{left}{right}</g>'


def _spoken(board: Board) -> str:
    """Each side counts the points from its own end."""
    places = {BAR: "on the bar", OFF: "off"}
    sides = (
        ", ".join(
            f"{counts[point]} {places.get(point) or f'on {point}'}"
            for point in reversed(range(SIDE))
            if counts[point]
        )
        for counts in (board[:SIDE], board[SIDE:])
    )
    return "Blue has {}. White has {}.".format(*sides)
