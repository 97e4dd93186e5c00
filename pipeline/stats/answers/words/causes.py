"""A player's result, and how much of it came from the dice and from errors."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import counted, number, one_in, remainder, signed
from pipeline.stats.answers.causes import Causes
from pipeline.stats.answers.player import Description
from pipeline.stats.answers.words.crowd import among_players

_RARE = 0.025
_WHOLE = 3  # From here on, an amount is said without a decimal.
_NET = (
    "Each line is both sides’ together: your luck minus theirs, and their errors minus yours. "
    "It adds up the stories of the single matches."
)


def result(player: Description) -> str:
    """As in "You won 2 of 39 matches."."""
    if (finished := player.won + player.lost) > 1:
        return f"You won {player.won:,} of {counted(finished, 'match')}."
    if finished:
        return f"You {'won' if player.won else 'lost'} your one finished match."
    if games := player.money_games_won + player.money_games_lost:
        return f"You won {player.money_games_won:,} of {counted(games, 'money game')}."
    return f"You have {counted(player.matches, 'match')} here, without a result yet."


def _chief(player: Description) -> tuple[Causes | None, str]:
    """The causes of the `result`, and their unit."""
    return (player.wins, "win") if player.won + player.lost else (player.points, "point")


def why(
    player: Description, players: int | None, weight: Weight = Weight.ESSENTIAL
) -> Iterator[Sentence]:
    """The causes of the `result`. With `players`, also how common such luck is."""
    causes, unit = _chief(player)
    if causes is None:
        text = "What the dice and errors had to do with it is known once a result is analysed."
        yield Sentence(text, min(weight, Weight.MAIN))
    else:
        yield from _why(player, causes, unit, players, weight)


def _why(
    player: Description, causes: Causes, unit: str, players: int | None, weight: Weight
) -> Iterator[Sentence]:
    if unit == "point":
        over = f"Over {counted(causes.matches, 'analysed money session')}"
    elif causes.matches < player.won + player.lost:
        over = f"Over {counted(causes.matches, 'analysed match')}, of which you won "
        over += number(causes.result)
    elif causes.matches < player.matches:
        over = f"Over your {counted(causes.matches, 'finished match')}"
    elif causes.matches == 1:
        over = "In that one match"
    else:
        over = f"Over those {causes.matches:,} matches"
    rarity = "" if players is None else _rarity(causes)
    yield Sentence(f"{over}, {_effects(causes, unit)}{rarity}.", weight, key="causes")
    if causes.chance < _RARE:
        yield from among_players(causes.chance, players, weight)


def _effects(causes: Causes, unit: str) -> str:
    """As in "errors cost you about 13 wins and the dice about 4". The dice come last."""
    parts = [("better play" if causes.errors > 0 else "errors", causes.errors)]
    if abs(causes.resignations) > max(abs(causes.errors), abs(causes.dice)) / 4:
        parts.append(("resignations", causes.resignations))
    parts = [each for each in parts if round(each[1], 1)]
    said: list[str] = []
    before = 0.0
    for subject, value in (*parts, ("the dice", causes.dice)):
        verb = "" if value * before > 0 else " gave you" if value > 0 else " cost you"
        effect = f"{verb} {_amount(value, '' if said else unit)}"
        said.append(subject + (effect if round(value, 1) else " came out even"))
        before = value
    joint = ", but " if parts and parts[-1][1] * round(causes.dice, 1) < 0 else " and "
    return joint.join(filter(None, (", ".join(said[:-1]), said[-1])))


def _amount(value: float, unit: str) -> str:
    size = number(abs(value), 0 if abs(value) >= _WHOLE else 1)
    return f"about {size} {unit}s" if unit else f"about {size}"


def _rarity(causes: Causes) -> str:
    if causes.chance >= _RARE:
        return ", which is ordinary luck"
    return f": {one_in(causes.chance, 'player')} runs this {'well' if causes.dice > 0 else 'badly'}"


def luck_line(wins: Causes | None, points: Causes | None) -> str | None:
    """For a list of players. It speaks of the player, not to them."""
    causes, unit, of = (wins, "win", "match") if wins else (points, "point", "money session")
    if causes is None:
        return None
    effect = f"{'gave' if causes.dice > 0 else 'cost'} {_amount(causes.dice, unit)}"
    return (
        f"Over {counted(causes.matches, f'analysed {of}')} the dice "
        f"{effect if round(causes.dice, 1) else 'came out even'}{_rarity(causes)}."
    )


def added_up(player: Description) -> Iterator[Sentence]:
    """The sum on one line, for a layout without tables."""
    causes, unit = _chief(player)
    if causes:
        parts = {"play": causes.errors, "dice": causes.dice, "resignations": causes.resignations}
        shown = [f"{name} {signed(part, 1)}" for name, part in parts.items() if round(part, 1)]
        rest = remainder(causes.result, (causes.start, *parts.values()), 1)
        text = (
            f"In {unit}s: {number(causes.start, 1)} with even dice and play, then "
            f"{', '.join([*shown, f'unexplained {rest}'])}, making {number(causes.result)}."
        )
        yield Sentence(text, Weight.USEFUL, is_in_a_part=True)


def causes_part(player: Description) -> Iterator[Answer]:
    """The sums, in columns that add up."""
    tables, notes = [], [_NET]
    if wins := player.wins:
        caption = f"In wins, over {counted(wins.matches, 'finished, analysed match')}"
        tables.append(_table(wins, caption, "Matches won"))
        if max(map(abs, (wins.dice, wins.checker, wins.cube))) > wins.matches / 2:
            notes.append("A chance can be won back and lost again, so a line can be that large.")
    if points := player.points:
        caption = f"In points, over {counted(points.matches, 'analysed money session')}"
        tables.append(_table(points, caption, "Points won"))
    if tables:
        said = [Sentence(note) for note in notes]
        yield Answer("Luck or skill?", tables=tables, notes=said, key="skill")


def _table(causes: Causes, caption: str, total: str) -> Table:
    parts = {
        "The dice": causes.dice,
        "Checker play": causes.checker,
        "The cube": causes.cube,
        "Resignations": causes.resignations,
    }
    rows = [
        ("With even dice and even play", number(causes.start, 1)),
        *((label, signed(part, 1)) for label, part in parts.items()),
        ("Unexplained", remainder(causes.result, (causes.start, *parts.values()), 1)),
        (total, number(causes.result)),
    ]
    return Table((), rows, caption)


def luck_part(player: Description) -> Iterator[Answer]:
    """Luck in wins. Luck in points follows as a note, since it can point the other way."""
    wins, line = player.wins, player.ledger
    sentences, notes = [], []
    if wins:
        typical = f", where ±{wins.typical_dice:,.1f} is typical" * (wins.matches > 1)
        text = (
            f"Over {counted(wins.matches, 'analysed match')} your dice against your opponents’ "
            f"were worth {signed(wins.dice, 1)} wins{typical}."
        )
        sentences.append(Sentence(text))
    if line:
        text = (
            f"Analysis programs count luck in points (EMG), leaving out the cube, the score and "
            f"here the opening rolls. That way yours minus your opponents’ is "
            f"{signed(line.net_luck, 1)} over {counted(line.matches, 'match')}, where "
            f"±{line.typical_error:,.1f} is typical."
        )
        if wins and round(wins.dice, 1) * round(line.net_luck, 1) < 0:
            text += (
                " It points the other way because it weighs all rolls alike, whatever was at "
                "stake. Your results follow the figure in wins."
            )
        notes.append(Sentence(text))
    if sentences or notes:
        yield Answer("Your luck", sentences, notes=notes, key="luck")
