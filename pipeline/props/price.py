"""Settle a position: the engine's price, and the article's where its assumptions hold.

"The player" is the one on roll, whom the board shows as Blue.
"""

from dataclasses import dataclass, replace

from parsers.rules.board import CHECKERS, OFF, SIDE, has_contact, win_multiplier
from parsers.rules.cube import doubling_gain
from parsers.rules.dice import Roll
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position, turn_round, value, why_no_double
from pipeline.engine import rollouts
from pipeline.engine.equities import Chances, CubeEquities, best_play, evaluate_position
from pipeline.engine.rollouts import Trials
from pipeline.props.payments import who_pays
from pipeline.props.payouts import decimals
from pipeline.props.position import (
    check_stake,
    check_table,
    read_names,
)
from pipeline.props.referee import FEW_CHECKERS, PLIES, Referee, is_short_bear_off
from pipeline.props.rollouts import Rollout, describe_method
from pipeline.props.settlement import ROLLS, Payer, Settlement, payer_of, settle
from pipeline.props.situation import Situation
from pipeline.props.terms import describe_stake
from pipeline.words.formats import percent

_ENDGAME_PLIES = 4  # Two rolls each, with every cube decision between them.
_TABLE_ROUNDING = 1e-4  # The engine's bear-off tables hold 16 bits.
_NEGLIGIBLE = 5e-4
_PARTIES = ("the player", "the opponent")


@dataclass(frozen=True)
class Price(Situation):
    """What a position is worth. Amounts include the stake, and pairs have the player first."""

    amount: float
    payer: Payer | None
    equity: float
    mwc: float | None
    chance: float
    rolls: float
    chances: dict[str, float]
    cube_action: str | None
    """The player's, where the player may double."""
    best_play: str | None
    article: Settlement | None
    engine: str
    plies: int
    rollout: Rollout | None
    """Its standard error is the amount's."""
    stake: float
    names: tuple[str, str] | None
    terms: tuple[str, ...]
    summary: tuple[str, ...]
    """Who pays whom, then the reasons."""


@dataclass(frozen=True)
class _Worth:
    """For the player on roll, at a stake of 1."""

    equity: float
    chances: Chances
    cube_action: str | None = None
    best_play: str | None = None
    rollout: Rollout | None = None


def depth_for(position: Position) -> int:
    """Deeper where few checkers are left, since it is then quick and sees the game's end."""
    return _ENDGAME_PLIES if is_short_bear_off(position.board) else PLIES


def price(
    position: Position,
    met: MatchEquityTable,
    referee: Referee,
    *,
    stake: float = 1.0,
    trials: Trials | None = None,
    names: tuple[str, str] | None = None,
    notes: tuple[str, ...] = (),
) -> Price:
    """Price a position from `adjust`. Raises PropError or EngineError."""
    check_stake(stake)
    check_table(position, met)
    names = names and read_names(names)
    worth = _worth(position, met, referee, trials)
    article = _article(position, worth, stake)
    rollout = worth.rollout and replace(
        worth.rollout, standard_error=worth.rollout.standard_error * stake
    )
    engine, plies = referee.engine(met).version, rollouts.PLIES if rollout else referee.plies
    mwc = (worth.equity + 1) / 2 if position.length else None
    parties = names or _PARTIES
    places = decimals(stake) - (not position.length)

    def paid(equity: float) -> str:
        sentence = who_pays(equity, f"{abs(equity):.{places}f}", parties)
        return sentence if names else sentence.lower()

    verdict = f"The fair settlement: {paid(worth.equity * stake)}"
    if rollout:
        verdict += f" (standard error {rollout.standard_error:.{places + 2}f})"
    method = (
        f"The price is by {describe_method(engine, plies, rollout)}, cube and gammons included."
    )
    if mwc is not None:
        method += (
            f" It settles the whole match for 2 × MWC − 1 of the stake, where Blue's match winning "
            f"chance, MWC, is {percent(mwc, 2)}. Match equity table: {met.name}."
        )
    if isinstance(article, str):
        beside = f"The article's formula does not apply, because {article}."
    else:
        gammons = " when every loss is a gammon" if article.gammon_rate else ""
        beside = (
            f"By the article's formula, with {article.rolls:.4g} winning rolls of 36{gammons}, "
            f"{paid(article.equity)}."
        )
        if article.rule_of_thumb and not gammons:
            thumb = article.rule_of_thumb
            beside += f" Its rule of thumb gives {thumb.rule} = {thumb.amount:.{places}f}."
    return Price(
        **vars(Situation.of(position, met)),
        amount=abs(worth.equity) * stake,
        payer=payer_of(worth.equity),
        equity=worth.equity * stake,
        mwc=mwc,
        chance=worth.chances.win,
        rolls=worth.chances.win * ROLLS,
        chances=worth.chances._asdict(),
        cube_action=worth.cube_action,
        best_play=worth.best_play,
        article=None if isinstance(article, str) else article,
        engine=engine,
        plies=plies,
        rollout=rollout,
        stake=stake,
        names=names,
        terms=(
            "Blue is {}, and White is {}.".format(*parties),
            describe_stake(position, stake),
            *notes,
        ),
        summary=(f"{verdict}.", beside, _describe_game(position, worth), method),
    )


def _describe_game(position: Position, worth: _Worth) -> str:
    chances = worth.chances
    text = f"Played to the end, Blue wins {percent(chances.win)} of games"
    if max(chances.win_gammon, chances.lose_gammon) >= _NEGLIGIBLE:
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


def _worth(
    position: Position, met: MatchEquityTable, referee: Referee, trials: Trials | None
) -> _Worth:
    engine = referee.engine(met)
    if position.dice:
        after, play = best_play(engine, position, referee.plies)
        if after[OFF] == CHECKERS:
            times = win_multiplier(after)
            won = value(position, met, position.cube * (times if position.gammons else 1))
            return _Worth(won, Chances(1, float(times > 1), float(times > 2), 0, 0), best_play=play)
        theirs = _worth(turn_round(replace(position, board=after)), met, referee, trials)
        return _Worth(-theirs.equity, theirs.chances.turned_round(), None, play, theirs.rollout)

    chances, equities = evaluate_position(engine, position, referee.plies)
    board = position.board
    is_ending = not has_contact(board) and CHECKERS - max(board[OFF], board[SIDE]) <= FEW_CHECKERS
    if is_ending:
        chances = Chances(*map(_unrounded, chances))
    if trials:
        return _rolled_out(position, met, referee, trials, chances)
    emg = _unrounded(equities.best) if is_ending and not position.length else equities.best
    level, unit = _scale(position, met)
    return _Worth(level + unit * emg, chances, _cube_action(equities))


def _rolled_out(
    position: Position, met: MatchEquityTable, referee: Referee, trials: Trials, chances: Chances
) -> _Worth:
    action = None
    if why_no_double(position):
        emg, error = referee.roll_out_position(position, met, trials)
    else:
        sample = referee.roll_out(position, met, (), trials)
        equities = CubeEquities(*sample.equities)
        emg, action = equities.best, _cube_action(equities)
        error = dict(sample.estimates).get(emg, 0.0)  # A pass is worth what it is.
    level, unit = _scale(position, met)
    rollout = Rollout(trials.games, trials.seed, unit * error)
    return _Worth(level + unit * emg, chances, action, rollout=rollout)


def _scale(position: Position, met: MatchEquityTable) -> tuple[float, float]:
    """What an EMG of 0 pays, and what each unit adds."""
    won, lost = value(position, met, position.cube), value(position, met, -position.cube)
    return (won + lost) / 2, (won - lost) / 2


def _unrounded(figure: float) -> float:
    """The whole number of 1296ths that a figure from the bear-off tables stands for, if any."""
    exact = round(figure * ROLLS**2) / ROLLS**2
    return exact if abs(exact - figure) < _TABLE_ROUNDING else figure


def _cube_action(equities: CubeEquities) -> str | None:
    no_double, double_take = equities
    if double_take is None:
        return None
    if doubling_gain(no_double, double_take) <= 0 and no_double != 1:
        return "too good to double" if no_double > 1 else "no double"
    return "double, take" if double_take <= 1 + _TABLE_ROUNDING else "double, pass"


def _article(position: Position, worth: _Worth, stake: float) -> Settlement | str:
    """The article's settlement for these chances, or why there is none."""
    if position.length:
        return "it holds only for money play"
    chances = worth.chances
    gammon_rate = 0.0
    if position.gammons and max(chances.win_gammon, chances.lose_gammon) >= _NEGLIGIBLE:
        others = chances.win_gammon + chances.lose_backgammon
        if others + (1 - chances.win - chances.lose_gammon) >= _NEGLIGIBLE:
            return "gammons are possible"
        gammon_rate = 1.0
    article = settle(chances.win * ROLLS, position, gammon_rate=gammon_rate, stake=stake)
    doubt = 2 * worth.rollout.standard_error if worth.rollout else 0.0
    if abs(article.equity / stake - worth.equity) >= _NEGLIGIBLE * position.cube + doubt:
        return "it leaves out the cube, which can still be turned to some effect"
    return article
