"""`prop` and `settle`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipeline.cli import prop_options as shared
from pipeline.cli.common import Config, Db, Json, print_json, say, say_reply, show, warn
from pipeline.cli.progress_bar import progress_bar
from pipeline.formats import Style

if TYPE_CHECKING:
    from parsers.rules.position import Position
    from pipeline.settings import Settings

commands = typer.Typer()

_XGIDS = {"ignore_unknown_options": True}  # An XGID without its label starts with a dash.
_NEED_A_POSITION = ("dice", "game", "turn", "owner", "jacoby", "plies", "rollout", "seed")
_REPLACE_A_POSITION = ("rolls", "chance", "gammon_rate", "can_double", "table")


@commands.command(context_settings=_XGIDS)
def prop(
    position: Annotated[str, shared.POSITION],
    dispute: Annotated[
        Literal["play", "double", "beaver", "take", "too-good"],
        typer.Option(help="What the two sides disagree about."),
    ],
    play: Annotated[
        list[str] | None,
        typer.Option(
            "--play",
            metavar="PLAY",
            help="A play such as '24/18 13/9'. Give two. On a stored turn the default is the play "
            "that was made against the engine's best.",
        ),
    ] = None,
    sides: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="NAME NAME",
            help="Who would make the first play, double, beaver, take or play on; then the other.",
        ),
    ] = None,
    dice: shared.Dice = None,
    game: shared.Game = None,
    turn: shared.Turn = None,
    length: shared.Length = None,
    score: shared.Score = None,
    cube: Annotated[
        int | None, typer.Option(metavar="Q", help="The cube before the disputed action.")
    ] = None,
    owner: shared.Owner = None,
    crawford: shared.Crawford = None,
    jacoby: shared.Jacoby = None,
    own_cube: Annotated[
        bool, typer.Option("--own-cube", help="In too-good, give the cube to the side playing on.")
    ] = False,
    met: shared.Met = None,
    stake: shared.Stake = 1.0,
    plies: Annotated[int, typer.Option(min=0, max=4, metavar="N", help="The engine's depth.")] = 2,
    rollout: shared.Rollout = None,
    seed: shared.Seed = None,
    style: shared.Post = None,
    page: shared.Page = None,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Print the terms and payouts for playing out a disputed position."""
    from parsers.rules.met import load_met
    from pipeline.props.disputes import make_dispute
    from pipeline.props.position import Overrides, adjust
    from pipeline.props.referee import Referee
    from pipeline.props.rollouts import ask_for_rollout
    from pipeline.props.stored import choose_plays, find_position
    from pipeline.props.words.prop import make_prop
    from pipeline.settings import load_settings

    shared.check(position, style, page, as_json)
    settings, trials = load_settings(config, db), ask_for_rollout(rollout, seed)
    found = find_position(settings, position, dispute, game, turn)
    adjusted = adjust(found.position, Overrides(length, score, cube, owner, crawford, jacoby, dice))
    table = load_met(settings.analysis.met if met is None else met)
    with progress_bar(False) as progress, Referee(settings, plies, progress=progress) as referee:
        plays, origin = choose_plays(dispute, found, adjusted, tuple(play or ()), table, referee)
        checked = make_dispute(
            dispute,
            adjusted,
            table,
            stake=stake,
            plays=plays,
            names=sides,
            own_cube=own_cube,
            origin=origin,
        )
        result = make_prop(checked, referee.opinion(checked, trials))
    _present("prop", result, checked.position, settings, style, page, as_json)
    if referee.problem:
        warn(f"The table stands without the engine's view. {referee.problem}")


@commands.command(context_settings=_XGIDS)
def settle(
    context: typer.Context,
    position: Annotated[str | None, shared.POSITION] = None,
    rolls: Annotated[
        float | None,
        typer.Option(min=0, max=36, metavar="P", help="The player's winning rolls out of 36."),
    ] = None,
    chance: Annotated[
        str | None, typer.Option(metavar="40%", help="The player's chance to win the game.")
    ] = None,
    cube: Annotated[
        int | None,
        typer.Option(
            metavar="Q", help="The cube (default the position's, or 1; 16 for a money table)."
        ),
    ] = None,
    gammon_rate: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="G", help="The share of losses that are gammons."),
    ] = 0.0,
    can_double: Annotated[
        bool, typer.Option("--can-double", help="Price in the favourite's double on a last roll.")
    ] = False,
    table: Annotated[bool, typer.Option("--table", help="Print 1 to 35 winning rolls.")] = False,
    sides: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="NAME NAME", help="The player on roll, then the opponent."),
    ] = None,
    dice: shared.Dice = None,
    game: shared.Game = None,
    turn: shared.Turn = None,
    length: shared.Length = None,
    score: shared.Score = None,
    owner: shared.Owner = None,
    crawford: shared.Crawford = None,
    jacoby: shared.Jacoby = None,
    met: shared.Met = None,
    stake: shared.Stake = 1.0,
    plies: Annotated[
        int | None,
        typer.Option(
            min=0, max=4, metavar="N", help="The engine's depth (default 2; 4 in a short bear-off)."
        ),
    ] = None,
    rollout: shared.Rollout = None,
    seed: shared.Seed = None,
    style: shared.Post = None,
    page: shared.Page = None,
    db: Db = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Print the fair price for settling a game: of a position, or of the chances that you give."""
    from parsers.rules.met import DEFAULT_MET, load_met
    from pipeline.props import settlement
    from pipeline.props.position import Overrides, PropError, adjust, read_names
    from pipeline.props.words.settlement import WordedSettlement, settlement_answer
    from pipeline.render.terminal import as_text

    shared.check(position, style, page, as_json)
    names = read_names(sides) if sides else None
    if position is not None:
        from pipeline.props.price import depth_for, value_position
        from pipeline.props.referee import Referee
        from pipeline.props.rollouts import ask_for_rollout
        from pipeline.props.stored import find_position
        from pipeline.props.words.price import make_price

        shared.refuse(context, _REPLACE_A_POSITION, "give a position or {}, not both")
        settings, trials = _settings(config, db), ask_for_rollout(rollout, seed)
        found = find_position(settings, position, None, game, turn)
        given = Overrides(length, score, cube, owner, crawford, jacoby, dice)
        adjusted = adjust(found.position, given)
        equities = load_met(settings.analysis.met if met is None else met)
        depth = depth_for(adjusted) if plies is None else plies
        with (
            progress_bar(False) as progress,
            Referee(settings, depth, progress=progress) as referee,
        ):
            worth = value_position(adjusted, equities, referee, stake=stake, trials=trials)
        result = make_price(worth, names, found.origin)
        _present("price", result, adjusted, settings, style, page, as_json)
        return

    shared.refuse(context, _NEED_A_POSITION, "{} needs a position")
    if rolls is not None and chance is not None:
        raise typer.BadParameter("give --rolls or --chance, not both")
    if chance is not None:
        try:
            rolls = settlement.read_chance(chance)
        except PropError as error:
            raise typer.BadParameter(str(error), param_hint="--chance") from error
    if rolls is None and not table:
        raise typer.BadParameter("give a position, --rolls, --chance or --table")
    if table and style == "discord":
        raise typer.BadParameter("a table does not fit a message on Discord: attach its --page")
    if met is None and (length or config):
        met = _settings(config, db).analysis.met
    if cube is None:
        cube = settlement.TABLE_CUBE if table and not length else 1
    situation = settlement.situation(cube, length, score, bool(crawford))
    equities = load_met(DEFAULT_MET if met is None else met)

    def settled(wins: float) -> WordedSettlement:
        found = settlement.settle(
            wins, situation, equities, gammon_rate=gammon_rate, can_double=can_double, stake=stake
        )
        return WordedSettlement.of(found).model_copy(update={"names": names})

    one = None if rolls is None else settled(rolls)
    rows = [settled(wins) for wins in range(1, settlement.ROLLS)] if table else []
    answer = settlement_answer(one, rows)
    text = as_text(answer)
    if as_json:
        print_json({"settlement": one, "table": rows} if table else one)
    elif not style:
        say(text)
    if style or page:
        from pipeline.render.prop_sheets import text_post, write_sheet
        from pipeline.render.replies import render_reply

        settings = _settings(config, db)
        if style == "discord":
            say_reply(render_reply("answer", settings, style, answer=answer))
        elif style:
            say(text_post(text, settings, style).rstrip())
        if page:
            write_sheet(page, "text_sheet", settings, text=text)


def _settings(config: Path | None, db: Path | None) -> "Settings":
    from pipeline.settings import load_settings

    return load_settings(config, db)


def _present(
    name: Literal["prop", "price"],
    result: object,
    position: "Position",
    settings: "Settings",
    style: Style | None,
    page: Path | None,
    as_json: bool,
) -> None:
    """Print the result first, so that a sheet which cannot be written loses no rollout."""
    from pipeline.render.prop_sheets import write_sheet
    from pipeline.render.replies import render_reply
    from pipeline.render.text_board import text_board

    results: dict[str, object] = {name: result, "board": text_board(position)}
    if as_json:
        print_json(result)
    elif style:
        say_reply(render_reply(name, settings, style, "", **results))
    else:
        show(name, **results)
    if page:
        write_sheet(page, f"{name}_sheet", settings, position=position, **results)
