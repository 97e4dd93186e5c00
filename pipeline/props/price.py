"""Settle a position: the engine's price, and the article's where its assumptions hold.

"The player" is the one on roll, whom the board shows as Blue.
"""

from dataclasses import dataclass, replace
from typing import Literal

from parsers.rules.board import CHECKERS, OFF, SIDE, has_contact, win_multiplier
from parsers.rules.cube import doubling_gain
from parsers.rules.met import MatchEquityTable
from parsers.rules.position import Position, turn_round, value, why_no_double
from pipeline.engine import rollouts
from pipeline.engine.equities import Chances, CubeEquities, best_play, evaluate_position
from pipeline.engine.rollouts import Trials
from pipeline.props.position import (
    check_stake,
    check_table,
)
from pipeline.props.referee import FEW_CHECKERS, PLIES, Referee, is_short_bear_off
from pipeline.props.rollouts import Rollout
from pipeline.props.settlement import ROLLS, Settlement, settle

_ENDGAME_PLIES = 4  # Two rolls each, with every cube decision between them.
_TABLE_ROUNDING = 1e-4  # The engine's bear-off tables hold 16 bits.
NEGLIGIBLE = 5e-4
NoArticle = Literal["match", "gammons", "cube"]
"""Why the article's formula does not apply."""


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


@dataclass(frozen=True)
class Valuation:
    """What a position is worth to the player. Amounts include the stake."""

    position: Position
    met: MatchEquityTable
    stake: float
    equity: float
    mwc: float | None
    chances: Chances
    cube_action: str | None
    """The player's, where the player may double."""
    best_play: str | None
    article: Settlement | NoArticle
    engine: str
    plies: int
    rollout: Rollout | None
    """Its standard error is the amount's."""


def value_position(
    position: Position,
    met: MatchEquityTable,
    referee: Referee,
    *,
    stake: float = 1.0,
    trials: Trials | None = None,
) -> Valuation:
    """Price a position from `adjust`. Raises PropError or EngineError."""
    check_stake(stake)
    check_table(position, met)
    worth = _worth(position, met, referee, trials)
    rollout = worth.rollout and replace(
        worth.rollout, standard_error=worth.rollout.standard_error * stake
    )
    return Valuation(
        position=position,
        met=met,
        stake=stake,
        equity=worth.equity * stake,
        mwc=(worth.equity + 1) / 2 if position.length else None,
        chances=worth.chances,
        cube_action=worth.cube_action,
        best_play=worth.best_play,
        article=_article(position, worth, stake),
        engine=referee.engine(met).version,
        plies=rollouts.PLIES if rollout else referee.plies,
        rollout=rollout,
    )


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


def _article(position: Position, worth: _Worth, stake: float) -> Settlement | NoArticle:
    """The article's settlement for these chances, or why there is none."""
    if position.length:
        return "match"
    chances = worth.chances
    gammon_rate = 0.0
    if position.gammons and max(chances.win_gammon, chances.lose_gammon) >= NEGLIGIBLE:
        others = chances.win_gammon + chances.lose_backgammon
        if others + (1 - chances.win - chances.lose_gammon) >= NEGLIGIBLE:
            return "gammons"
        gammon_rate = 1.0
    article = settle(chances.win * ROLLS, position, gammon_rate=gammon_rate, stake=stake)
    doubt = 2 * worth.rollout.standard_error if worth.rollout else 0.0
    if abs(article.equity / stake - worth.equity) >= NEGLIGIBLE * position.cube + doubt:
        return "cube"
    return article
