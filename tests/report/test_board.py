"""The drawn board."""

import re
from collections import Counter
from xml.etree import ElementTree

from parsers.rules.board import BAR, SIDE, pips
from parsers.rules.ids import read_id
from pipeline.render.board import draw_board
from tests.support.positions import random_positions

SVG = "{http://www.w3.org/2000/svg}"


def dots(path):
    """Where each stroke of a path begins."""
    x = y = 0
    for command, across, down, width in re.findall(r"([Mm])(-?\d+) ?(-?\d+)h(\d+)", path.get("d")):
        x, y = (0, 0) if command == "M" else (x, y)
        x, y = x + int(across), y + int(down)
        yield x, y, int(width)
        x += int(width)


def drawn_checkers(svg, colour):
    """Count a side's checkers by the point number printed above or below each stack."""
    numbers = {
        (int(text.get("x")), row.get("transform") == "translate(0 31)"): int(text.text)
        for row in svg.findall(f"{SVG}g[@transform]")
        for text in row
    }
    group = svg.find(f"{SVG}g[@class='{colour}']")
    drawn = {dot for path in group.iter(f"{SVG}path") for dot in dots(path)}
    counts = Counter((x, y < 166) for x, y, width in drawn if not width)
    for label in group.iter(f"{SVG}text"):
        if (place := (int(label.get("x")), int(label.get("y")) < 170)) in counts:
            counts[place] = int(label.text)
    points = {numbers.get(place, "bar"): count for place, count in counts.items()}
    return points | {"off": sum(width > 0 for *_, width in drawn)}


def test_the_board_shows_the_position():
    crowded = read_id("XGID=eG--A--------------cg----E:2:-1:1:21:6:2:0:7:10")
    for position in [crowded, *random_positions(25, seed=3)]:
        svg = ElementTree.fromstring(draw_board(position))
        for colour, start in (("blue", 0), ("white", SIDE)):
            counts = position.board[start : start + SIDE]
            expected = {
                "bar" if point == BAR else BAR - point if start else point: count
                for point, count in enumerate(counts)
                if point and count
            }
            assert drawn_checkers(svg, colour) == expected | {"off": counts[0]}
        spots = [dot for path in svg.findall(f"{SVG}g[@class='dice']/*")[1:] for dot in dots(path)]
        assert tuple(Counter(x > 278 for x, *_ in spots).values()) == (position.dice or ())
        words = " ".join(svg.itertext())
        assert "Blue, on roll: {} pips".format(*pips(position.board)) in words
        if position.length:
            assert f"Score {position.score[0]} of {position.length}" in words
        if position.cube > 1:
            cube = svg.find(f"{SVG}g[@class='cube']/{SVG}text")
            assert cube.text == str(position.cube)
            assert (float(cube.get("y")) > 170) == (position.owner == "roller")
