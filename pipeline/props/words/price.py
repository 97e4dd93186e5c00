"""The answer to "what is fair to pay?", for a position. "The player" is the one on roll."""

from collections.abc import Sequence

from parsers.rules.dice import Roll
from pipeline.formats import percent
from pipeline.props.disputes import NO_ORIGIN, Origin
from pipeline.props.price import NEGLIGIBLE, NoArticle, Valuation
from pipeline.props.rollouts import Rollout
from pipeline.props.settlement import ROLLS, Payer, payer_of
from pipeline.props.words.amounts import describe_stake, fixed, significant, who_pays
from pipeline.props.words.opinion import describe_method
from pipeline.props.words.position import Situation
from pipeline.props.words.prop import origin_notes
from pipeline.props.words.settlement import PARTIES, WordedSettlement, amount_places

_NO_ARTICLE: dict[NoArticle, str] = {
    "match": "it holds only for money play",
    "gammons": "gammons are possible",
    "cube": "it leaves out the cube, which can still be turned to some effect",
}


class Price(Situation):
    """The post, the sheet and the terminal lay it out, and it is the JSON."""

    amount: float
    payer: Payer | None
    equity: float
    mwc: float | None
    chance: float
    rolls: float
    chances: dict[str, float]
    cube_action: str | None
    best_play: str | None
    article: WordedSettlement | None
    engine: str
    plies: int
    rollout: Rollout | None
    stake: float
    names: tuple[str, str] | None
    terms: tuple[str, ...]
    summary: tuple[str, ...]
    """Who pays whom, then the reasons."""

    @property
    def hint(self) -> str | None:
        """For the terminal."""
        return "For the price before the roll, add --dice none." if self.dice else None


def make_price(
    worth: Valuation, names: tuple[str, str] | None = None, origin: Origin = NO_ORIGIN
) -> Price:
    """`names` has the player first."""
    position, stake = worth.position, worth.stake
    return Price(
        **vars(Situation.of(position, worth.met)),
        amount=abs(worth.equity),
        payer=payer_of(worth.equity / stake),
        equity=worth.equity,
        mwc=worth.mwc,
        chance=worth.chances.win,
        rolls=worth.chances.win * ROLLS,
        chances=worth.chances._asdict(),
        cube_action=worth.cube_action,
        best_play=worth.best_play,
        article=None if isinstance(worth.article, str) else WordedSettlement.of(worth.article),
        engine=worth.engine,
        plies=worth.plies,
        rollout=worth.rollout,
        stake=stake,
        names=names,
        terms=(
            "Blue is {}, and White is {}.".format(*(names or PARTIES)),
            describe_stake(position, stake),
            *origin_notes(origin),
        ),
        summary=(_fair(worth, names), _by_the_article(worth, names), _game(worth), _method(worth)),
    )


def _places(worth: Valuation) -> int:
    return amount_places(worth.stake, worth.position.length)


def _paid(equity: float, places: int, names: Sequence[str] | None) -> str:
    sentence = who_pays(equity, fixed(abs(equity), places), names or PARTIES)
    return sentence if names else sentence.lower()


def _fair(worth: Valuation, names: Sequence[str] | None) -> str:
    text = f"The fair settlement: {_paid(worth.equity, _places(worth), names)}"
    if worth.rollout:
        text += f" (standard error {worth.rollout.standard_error:.{_places(worth) + 2}f})"
    return f"{text}."


def _by_the_article(worth: Valuation, names: Sequence[str] | None) -> str:
    if isinstance(worth.article, str):
        return f"The article's formula does not apply, because {_NO_ARTICLE[worth.article]}."
    article, places = WordedSettlement.of(worth.article), _places(worth)
    gammons = " when every loss is a gammon" if article.gammon_rate else ""
    text = (
        f"By the article's formula, with {significant(article.rolls)} winning rolls of 36"
        f"{gammons}, {_paid(article.equity, places, names)}."
    )
    if (thumb := article.rule_of_thumb) and not gammons:
        text += f" Its rule of thumb gives {thumb.rule} = {fixed(thumb.amount, places)}."
    return text


def _game(worth: Valuation) -> str:
    position, chances = worth.position, worth.chances
    text = f"Played to the end, Blue wins {percent(chances.win)} of games"
    if max(chances.win_gammon, chances.lose_gammon) >= NEGLIGIBLE:
        text += (
            f", wins a gammon in {percent(chances.win_gammon)} "
            f"and loses one in {percent(chances.lose_gammon)}"
        )
    if position.dice:
        roll = f"{Roll(*position.dice)}, played {worth.best_play}"
        return f"The price is for after the roll of {roll}. {text}."
    if worth.cube_action:
        text += f". The right cube action is {worth.cube_action}"
    return f"{text}."


def _method(worth: Valuation) -> str:
    method = describe_method(worth.engine, worth.plies, worth.rollout)
    text = f"The price is by {method}, cube and gammons included."
    if worth.mwc is not None:
        text += (
            " It settles the whole match for 2 × MWC − 1 of the stake, where Blue's match winning "
            f"chance, MWC, is {percent(worth.mwc, 2)}. Match equity table: {worth.met.name}."
        )
    return text
