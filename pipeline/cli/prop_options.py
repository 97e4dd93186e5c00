"""The options that `prop` and `settle` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from pipeline.formats import Style

POSITION = typer.Argument(
    metavar="POSITION",
    show_default=False,
    help="A position ID, POSITION_ID:MATCH_ID or an XGID. With --game and --turn, "
    "a stored match's ID, its number on the site, or its file.",
)
Dice = Annotated[
    str | None, typer.Option(metavar="6-3|none", help="The roll to play; none is before the roll.")
]
Game = Annotated[int | None, typer.Option(metavar="N", help="The game, from 1.")]
Turn = Annotated[
    int | None, typer.Option(metavar="N", help="The turn, from 1, cube actions included.")
]
Length = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="The match length; 0 is money play.")
]
Score = Annotated[
    str | None, typer.Option(metavar="A-B", help="Points won, the player on roll first.")
]
Owner = Annotated[
    str | None, typer.Option(metavar="roller|opponent|centre", help="Who has the cube.")
]
Crawford = Annotated[
    bool | None,
    typer.Option(help="Whether this is the Crawford game; if not, 1-away is post-Crawford."),
]
Jacoby = Annotated[bool | None, typer.Option(help="The Jacoby rule, for money.")]
Met = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        help="A built-in match equity table or a GNU Backgammon XML file (default analysis.met).",
    ),
]
Stake = Annotated[
    float, typer.Option(metavar="X", help="What a point is worth or, at a score, the match.")
]
Rollout = Annotated[
    int | None,
    typer.Option(metavar="N", help="Have the engine play N games of each choice, such as 1296."),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The rollout's dice (default 1).")]
Post = Annotated[
    Style | None, typer.Option("--format", help="Print a post for a forum, in this markup.")
]
Page = Annotated[
    Path | None,
    typer.Option(metavar="FILE", dir_okay=False, help="Also write a printable sheet, as HTML."),
]


def check(position: str | None, style: Style | None, page: Path | None, as_json: bool) -> None:
    """Refuse what cannot work before any engine is started."""
    # Of what starts with a dash, an XGID has colons, and a site's match number only digits.
    if position and position.startswith("-") and not (":" in position or position[1:].isdigit()):
        raise typer.BadParameter(f"no such option: {position}")
    if style and as_json:
        raise typer.BadParameter("give either --json or --format")
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter(
            "the sheet is a web page, so end its name in .html; a browser can print it as PDF",
            param_hint="--page",
        )
    if page and not page.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {page.parent}", param_hint="--page")


def refuse(context: typer.Context, names: Iterable[str], message: str) -> None:
    """Raise the message, filled with its flag, if one of these options was given."""
    for name in names:
        source = context.get_parameter_source(name)
        if source and source.name == "COMMANDLINE":
            raise typer.BadParameter(message.format(f"--{name.replace('_', '-')}"))
