"""Props and settlements in the terminal, in posts and on sheets."""

from pathlib import Path

from parsers.rules.board import make_board
from parsers.rules.ids import gnubg_id
from parsers.rules.position import Position
from tests.support.golden import page_text
from tests.support.positions import ARTICLE

NAMED = "--sides Ann Bob --stake 5"
LAST_ROLL = gnubg_id(Position(make_board({5: 1, 2: 1}, {1: 1})))


def test_each_kind_of_dispute(said, golden):
    texts = said(
        f"prop {ARTICLE} --dispute too-good --length 5 --score 2-1 --met snowie",
        f"prop {ARTICLE} --dispute take --length 5 --score 1-3 --format markdown",
        f"prop {ARTICLE} --dispute double {NAMED} --page sheet.html",
        f"prop {ARTICLE} --dispute beaver --format bbcode",
        f"prop {ARTICLE} --dispute play --dice 6-3 --play 13/4* --play 16/7 {NAMED}",
    )
    golden("props/terms", texts | {"sheet.html": page_text(Path("sheet.html"))})


def test_the_engines_view(said, golden, gnubg):
    texts = said(
        f"prop {LAST_ROLL} --dispute take --format plain",
        f"prop {LAST_ROLL} --dispute too-good {NAMED}",
        f"settle {LAST_ROLL} {NAMED} --page sheet.html",
        f"settle {LAST_ROLL} --length 5 --score 2-1 --dice 6-5 --format markdown",
    )
    golden("props/engine", texts | {"sheet.html": page_text(Path("sheet.html"))})


def test_counted_rolls(said, golden):
    golden(
        "props/settle",
        said(
            "settle --rolls 20 --cube 16",
            "settle --chance 40% --gammon-rate 0.5 --can-double --length 5 --score 2-1",
            "settle --table --format markdown",
        ),
    )
