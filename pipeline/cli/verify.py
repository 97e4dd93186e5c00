"""Recompute a match's dice from its seed."""

from typing import Annotated

import typer

from pipeline.cli.common import EXIT_ALARM, Config, Db, Json, print_json, show_answer

commands = typer.Typer()


@commands.command()
def verify(
    target: Annotated[
        str, typer.Argument(metavar="FILE|ID", help="A match file, stored or not, or a match id.")
    ],
    scheme: Annotated[
        str | None, typer.Option(metavar="NAME", help="mersenne, hmac or list.")
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="S",
            help="A whole number for mersenne, 64 hexadecimal digits for hmac, or a file of dice "
            "for list (default: the match's stored seed).",
        ),
    ] = None,
    commitment: Annotated[
        str | None, typer.Option(metavar="HASH", help="For hmac: the hash shown before play.")
    ] = None,
    contribution: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT",
            help="For hmac: give it twice, the first player's and then the second's.",
        ),
    ] = None,
    offset: Annotated[
        int, typer.Option(min=0, metavar="N", help="Rolls that the seed gave before this match.")
    ] = 0,
    fail_on_alarm: Annotated[
        bool, typer.Option("--fail-on-alarm", help="Exit with 4 unless the match agrees.")
    ] = False,
    as_json: Json = False,
    db: Db = None,
    config: Config = None,
) -> None:
    """Recompute a match's dice from its seed, and compare every roll."""
    if (scheme is None or seed is None) and (
        scheme or seed or commitment or contribution or offset
    ):
        raise typer.BadParameter("give both --scheme and --seed, or neither for the stored seed")
    from pipeline.seeds.words import WordedVerification, seed_answer
    from pipeline.settings import load_settings
    from pipeline.verify import given_seed, verify_match

    given = None
    if scheme is not None and seed is not None:
        given = given_seed(scheme, seed, commitment or "", contribution or (), offset)
    check, players = verify_match(load_settings(config, db), target, given)
    if as_json:
        print_json(WordedVerification.of(check))
    else:
        show_answer(seed_answer(check, players))
    if fail_on_alarm and (check.reuses_seed_of or not check.agrees):
        raise typer.Exit(EXIT_ALARM)
