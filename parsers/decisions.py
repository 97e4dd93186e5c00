"""Which cube decisions count towards PR, and their errors, as GNU Backgammon counts them."""

from parsers.model import Game

CLOSE = 0.16
"""Not doubling counts as a decision unless it is right by this much."""


def judge_cube(game: Game) -> None:
    """Set each turn's `cube_error` from its `no_double` and `double_take`, which are in EMG."""
    offered = False
    # GNU Backgammon's statistics give the cube to whoever said "take". After a beaver that is the
    # wrong player, so the true owner is charged no missed doubles. PR is defined by its totals.
    last_taker = None
    for turn in game.turns:
        no_double, take = turn.no_double, turn.double_take
        turn.cube_error = None
        if no_double is not None and take is not None:
            gain = min(take, 1.0) - no_double
            if turn.kind == "roll":
                if gain > -CLOSE and turn.play != "unplayed":
                    turn.cube_error = max(gain, 0.0) if last_taker != 1 - turn.seat else 0.0
            elif turn.kind == "double":
                turn.cube_error = None if offered else max(-gain, 0.0)
            else:
                turn.cube_error = max(take - 1 if turn.kind == "take" else 1 - take, 0.0)
        offered = turn.kind == "double"
        if turn.kind == "take":
            last_taker = turn.seat
