"""Some of a player's matches, with the others beside them."""

from collections.abc import Iterator

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import UNKNOWN, counted, dates, long_date, number, percent, signed
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.player import Description, PlayerReview, Selection


def selected_result(player: Description, selection: Selection) -> str:
    """It does not name the opponent, since a reply names nobody but the asker."""
    which = f"{'last ' * bool(selection.last)}{counted(player.matches, 'match')}"
    if selection.vs is not None:
        which += " against this opponent"
    if selection.since and selection.until:
        is_one_day = selection.since == selection.until
        which += f" {'on' if is_one_day else 'from'} {dates(selection.since, selection.until)}"
    elif day := selection.since or selection.until:
        which += f" {'since' if selection.since else 'up to'} {long_date(day)}"
    return f"In your {which}, {_record(player)}."


def _record(player: Description) -> str:
    if player.sessions and not player.won + player.lost:
        won = counted(player.money_games_won, "money game")
        return f"you won {won} and lost {player.money_games_lost:,}"
    text = f"you won {player.won:,} and lost {player.lost:,}"
    if rest := max(player.matches - player.won - player.lost, 0):
        text += f", with {rest:,} unfinished or for money"
    return text


def others_result(others: Description, weight: Weight) -> Sentence:
    text = f"In your other {counted(others.matches, 'match')}, {_record(others)}."
    return Sentence(text, weight)


def only_describes(review: PlayerReview) -> Sentence:
    short = "Matches picked afterwards can look odd by chance, so this only describes them."
    text = (
        f"{short} The test of your dice covers all your {counted(review.total_matches, 'match')}."
    )
    return Sentence(text, Weight.ESSENTIAL, (text, short))


def side_by_side(review: PlayerReview) -> Iterator[Answer]:
    if review.other_matches:
        these, others = _column(review), _column(review.other_matches)
        rows = [(label, these[label], others[label]) for label in these]
        table = Table(("", "These matches", "The others"), rows)
        yield Answer("Beside your other matches", tables=[table], key="others")


def _column(player: Description) -> dict[str, str]:
    wins = player.wins
    column = {
        "Matches won": f"{player.won:,} of {player.won + player.lost:,}",
        "Finished and analysed": number(wins.matches if wins else 0),
        "The dice, in wins": signed(wins.dice if wins else None, 1),
        "Errors, in wins": signed(wins.errors if wins else None, 1),
        "Your PR": number(player.pr, 1),
        "Your longest losing run": number(player.losing.longest if player.losing else None),
    }
    for whose, dice, jokers, leads in (
        ("Your", player.own, player.jokers.own, player.leads.own),
        ("Their", player.opponents, player.jokers.opponents, player.leads.opponents),
    ):
        column |= {
            f"{whose} doubles": _rate(dice.doubles),
            f"{whose} entries": _rate(dice.entries),
            f"{whose} direct shots": _rate(dice.shots),
            f"{whose} jokers": _rate(jokers.jokers),
            f"{whose} leads won": _rate(leads),
        }
    return column


def _rate(figure: Figure | None) -> str:
    if figure is None or not figure.chances:
        return UNKNOWN
    seen, expected = (percent(each / figure.chances) for each in (figure.observed, figure.expected))
    return f"{seen} of {figure.chances:,} (expected {expected})"
