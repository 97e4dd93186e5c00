"""`prop` and `settle`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipeline.cli.common import Config, Db, Json, print_json, show, warn

if TYPE_CHECKING:
    from pipeline.props.settlement import Settlement

commands = typer.Typer()

_Length = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="The match length; 0 is money play.")
]
_Met = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        help="A built-in match equity table or a GNU Backgammon XML file (default analysis.met).",
    ),
]
_Stake = Annotated[
    float, typer.Option(metavar="X", help="What a point is worth or, at a score, the match.")
]


# An XGID without its label starts with a dash.
@commands.command(context_settings={"ignore_unknown_options": True})
def prop(
    position: Annotated[
        str,
        typer.Argument(
            metavar="POSITION",
            help="A position ID, POSITION_ID:MATCH_ID or an XGID. With --game and --turn, "
            "a stored match's ID or file.",
        ),
    ],
    dispute: Annotated[
        Literal["play", "double", "beaver", "take", "too-good"],
        typer.Option(help="What the two sides disagree about."),
    ],
    play: Annotated[
        list[str] | None,
        typer.Option("--play", metavar="PLAY", help="A play such as '24/18 13/9'. Give two."),
    ] = None,
    dice: Annotated[str | None, typer.Option(metavar="63", help="The roll to play.")] = None,
    game: Annotated[int | None, typer.Option(metavar="N", help="The game, from 1.")] = None,
    turn: Annotated[
        int | None, typer.Option(metavar="N", help="The turn, from 1, cube actions included.")
    ] = None,
    length: _Length = None,
    score: Annotated[
        str | None, typer.Option(metavar="A-B", help="Points won, the player on roll first.")
    ] = None,
    cube: Annotated[
        int | None, typer.Option(metavar="Q", help="The cube before the disputed action.")
    ] = None,
    owner: Annotated[
        str | None, typer.Option(metavar="roller|opponent|centre", help="Who has the cube.")
    ] = None,
    crawford: Annotated[
        bool | None,
        typer.Option(help="Whether this is the Crawford game; if not, 1-away is post-Crawford."),
    ] = None,
    jacoby: Annotated[bool | None, typer.Option(help="The Jacoby rule, for money.")] = None,
    own_cube: Annotated[
        bool, typer.Option("--own-cube", help="In too-good, give the cube to the side playing on.")
    ] = False,
    met: _Met = None,
    stake: _Stake = 1.0,
    plies: Annotated[int, typer.Option(min=0, max=4, metavar="N", help="The engine's depth.")] = 2,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Print the terms and payouts for playing out a disputed position."""
    from parsers.rules.met import load_met
    from pipeline.props.disputes import make_dispute
    from pipeline.props.position import Overrides, adjust
    from pipeline.props.referee import Referee
    from pipeline.props.stored import find_position
    from pipeline.props.terms import make_prop
    from pipeline.settings import load_settings

    if position.startswith("-") and ":" not in position:
        raise typer.BadParameter(f"no such option: {position}")
    settings = load_settings(config, db)
    found = find_position(settings, position, dispute, game, turn)
    checked = make_dispute(
        dispute,
        adjust(found, Overrides(length, score, cube, owner, crawford, jacoby, dice)),
        load_met(settings.analysis.met if met is None else met),
        stake=stake,
        plays=tuple(play or ()),
        own_cube=own_cube,
    )
    with Referee(settings, plies) as referee:
        result = make_prop(checked, referee.opinion(checked))
    if as_json:
        print_json(result)
    else:
        show("prop", prop=result)
    if referee.problem:
        warn(f"The table stands without the engine's view. {referee.problem}")


@commands.command()
def settle(
    rolls: Annotated[
        float | None,
        typer.Option(min=0, max=36, metavar="P", help="The player's winning rolls out of 36."),
    ] = None,
    chance: Annotated[
        str | None, typer.Option(metavar="40%", help="The player's chance to win the game.")
    ] = None,
    cube: Annotated[
        int | None, typer.Option(metavar="Q", help="The cube (default 1; 16 for a money table).")
    ] = None,
    gammon_rate: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="G", help="The share of losses that are gammons."),
    ] = 0.0,
    can_double: Annotated[
        bool, typer.Option("--can-double", help="Price in the favourite's double on a last roll.")
    ] = False,
    table: Annotated[bool, typer.Option("--table", help="Print 1 to 35 winning rolls.")] = False,
    length: _Length = None,
    score: Annotated[
        str | None, typer.Option(metavar="A-B", help="Points won, the player's first.")
    ] = None,
    crawford: Annotated[
        bool,
        typer.Option(help="Whether this is the Crawford game; if not, 1-away is post-Crawford."),
    ] = False,
    met: _Met = None,
    stake: _Stake = 1.0,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Print the fair price for settling a game instead of rolling it."""
    from parsers.rules.met import DEFAULT_MET, load_met
    from pipeline.props import settlement
    from pipeline.props.position import PropError

    if rolls is not None and chance is not None:
        raise typer.BadParameter("give --rolls or --chance, not both")
    if chance is not None:
        try:
            rolls = settlement.read_chance(chance)
        except PropError as error:
            raise typer.BadParameter(str(error), param_hint="--chance") from error
    if rolls is None and not table:
        raise typer.BadParameter("give --rolls, --chance or --table")
    if met is None and (length or config):
        from pipeline.settings import load_settings

        met = load_settings(config).analysis.met
    if cube is None:
        cube = settlement.TABLE_CUBE if table and not length else 1
    position = settlement.situation(cube, length, score, crawford)
    equities = load_met(DEFAULT_MET if met is None else met)

    def settled(wins: float) -> "Settlement":
        return settlement.settle(
            wins, position, equities, gammon_rate=gammon_rate, can_double=can_double, stake=stake
        )

    one = None if rolls is None else settled(rolls)
    rows = [settled(wins) for wins in range(1, settlement.ROLLS)] if table else []
    if as_json:
        print_json({"settlement": one, "table": rows} if table else one)
        return
    show("settlement", one=one, rows=rows)
