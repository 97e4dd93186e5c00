"""The drawn board."""

from collections import Counter
from xml.etree import ElementTree

from parsers.rules.board import BAR, SIDE, pips
from parsers.rules.ids import read_id
from pipeline.render.board import draw_board
from tests.support.positions import random_positions

SVG = "{http://www.w3.org/2000/svg}"


def drawn_checkers(svg, colour):
    """Count a side's checkers by the point number printed above or below each stack."""
    numbers = {
        (text.get("x"), float(text.get("y")) < 170): int(text.text)
        for text in svg.findall(f"{SVG}text")
        if text.text.isdigit()
    }
    group = svg.find(f"{SVG}g[@class='{colour}']")
    counts = Counter((c.get("cx"), float(c.get("cy")) < 166) for c in group.iter(f"{SVG}circle"))
    for label in group.iter(f"{SVG}text"):
        if (place := (label.get("x"), float(label.get("y")) < 170)) in counts:
            counts[place] = int(label.text)
    points = {numbers.get(place, "bar"): count for place, count in counts.items()}
    return points | {"off": len(group.findall(f"{SVG}rect"))}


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
        dice = [len(die.findall(f"{SVG}circle")) for die in svg.findall(f"{SVG}g[@class='die']")]
        assert tuple(dice) == (position.dice or ())
        words = " ".join(svg.itertext())
        assert "Blue, on roll: {} pips".format(*pips(position.board)) in words
        if position.length:
            assert f"Score {position.score[0]} of {position.length}" in words
        if position.cube > 1:
            cube = svg.find(f"{SVG}g[@class='cube']/{SVG}text")
            assert cube.text == str(position.cube)
            assert (float(cube.get("y")) > 170) == (position.owner == "roller")
