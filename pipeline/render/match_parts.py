"""What a match's templates draw with, and the two files that all matches' pages share."""

import re

from jinja2 import Environment
from markupsafe import Markup

from parsers.rules.board import START
from parsers.rules.model import Turn
from parsers.rules.notation import read_steps
from parsers.rules.position import Position
from pipeline.addresses import MATCH_SCRIPT, MATCH_STYLE
from pipeline.render.board import EMPTY_BOARD, GEOMETRY, draw_turn
from pipeline.render.score_sheet import end_state, hexadecimal, sheet_rows
from pipeline.stats.answers.words.plays import play_made
from pipeline.stats.answers.words.viewer import VIEWER_WORDS

_COLOUR = re.compile("<svg.*?</svg>|Blue|White")  # Its board is right as it is.
_OTHER_COLOUR = {"Blue": "White", "White": "Blue"}


def _turn_board(position: Position, turn: Turn | None = None) -> Markup:
    play = play_made(turn) if position.dice and turn and turn.play == "legal" else ""
    return Markup(draw_turn(position, read_steps(play) or ()))


def _in_own_colours(prop: Markup, seat: int) -> Markup:
    """A prop's words call the player on roll Blue, and a match's page calls seat 0 that."""
    if not seat:
        return prop
    return Markup(_COLOUR.sub(lambda found: _OTHER_COLOUR.get(found[0], found[0]), prop))


MATCH_PARTS = {
    "empty_board": Markup(EMPTY_BOARD),
    "turn_board": _turn_board,
    "in_own_colours": _in_own_colours,
    "sheet_rows": sheet_rows,
    "end_state": end_state,
    "match_style": MATCH_STYLE,
    "match_script": MATCH_SCRIPT,
}


def shared_files(templates: Environment) -> dict[str, str]:
    """By address."""
    given = {"geometry": GEOMETRY, "start": hexadecimal(START), "words": VIEWER_WORDS}
    return {
        MATCH_STYLE: templates.get_template("pages/match.css").render(given),
        MATCH_SCRIPT: templates.get_template("pages/match.js").render(given),
    }
