"""The rules of moving checkers.

A board is 52 bytes, seen by the player on roll: that player's 26 counts, then the opponent's.
Each side counts from its own end: index 0 is borne off, 1 to 24 are its points and 25 is the bar.

>>> after, steps = find_play(START, 3, 1, ((8, 5), (6, 5)))
>>> pips(after)
(163, 167)
"""

from collections.abc import Mapping

from parsers.memo import Memo

Board = bytes
Steps = tuple[tuple[int, int], ...]

OFF = 0
BAR = 25
CHECKERS = 15
SIDE = 26
_FACING = 51  # board[_FACING - p] counts the opponent's checkers on the mover's point p.
_THEIR_BAR = SIDE + BAR


def make_board(mover: Mapping[int, int], opponent: Mapping[int, int]) -> Board:
    """Build a board from each side's {own point: checkers}. Raises ValueError if impossible."""
    board = bytearray(2 * SIDE)
    for start, side in ((0, mover), (SIDE, opponent)):
        if any(not 1 <= point <= BAR or count < 0 for point, count in side.items()):
            raise ValueError("a checker is on no point of the board")
        if sum(side.values()) > CHECKERS:
            raise ValueError(f"one side has {sum(side.values())} checkers, more than {CHECKERS}")
        for point, count in side.items():
            board[start + point] = count
        board[start] = CHECKERS - sum(side.values())
    for point in range(1, BAR):
        if board[point] and board[_FACING - point]:
            raise ValueError(f"both sides have checkers on the mover's {point}-point")
    return bytes(board)


START = make_board({24: 2, 13: 5, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 5})


def flip(board: Board) -> Board:
    """The same position, seen by the other player."""
    return board[SIDE:] + board[:SIDE]


def pips(board: Board) -> tuple[int, int]:
    """The pip counts of the mover and the opponent."""
    return (
        sum(point * board[point] for point in range(SIDE)),
        sum(point * board[SIDE + point] for point in range(SIDE)),
    )


def has_contact(board: Board) -> bool:
    """Whether the two sides' rearmost checkers have still to pass each other."""
    return len(board[1:SIDE].rstrip(b"\0")) + len(board[SIDE + 1 :].rstrip(b"\0")) > BAR


def win_multiplier(board: Board) -> int:
    """1, 2 or 3 for the single game, gammon or backgammon of a mover who has borne off."""
    if board[SIDE + OFF]:
        return 1
    return 3 if any(board[SIDE + 19 :]) else 2


def is_shut_out(board: Board) -> bool:
    """Whether the mover is on the bar against a closed board, so that no roll matters."""
    return board[BAR] > 0 and min(board[SIDE + 1 : SIDE + 7]) > 1


def legal_plays(board: Board, high: int, low: int) -> dict[Board, Steps]:
    """Every position that the roll can lead to, still seen by the mover, with steps that reach it.

    A roll with no legal move gives the board itself, with no steps. Steps come rearmost first, and
    a checker that can go either way takes the higher die first.
    """
    plays = _plays(board, high, low)
    return {after: tuple(sorted(steps, reverse=True)) for after, steps in plays.items()}


def _plays(board: Board, high: int, low: int) -> dict[Board, Steps]:
    if high == low:
        return _play_in_order(board, (high,) * 4)[1]
    used_high, high_first = _play_in_order(board, (high, low))
    used_low, low_first = _play_in_order(board, (low, high))
    if used_high == used_low == 2:
        return low_first | high_first
    return high_first if used_high >= used_low else low_first


def _play_in_order(board: Board, dice: tuple[int, ...]) -> tuple[int, dict[Board, Steps]]:
    """Play as many of the dice as possible in this order: how many, and the results."""
    plays: dict[Board, Steps] = {board: ()}
    for used, die in enumerate(dice):
        further: dict[Board, Steps] = {}
        for position, steps in plays.items():
            for source, target in _single_steps(position, die):
                moved = bytearray(position)
                moved[source] -= 1
                moved[target] += 1
                if target and moved[_FACING - target]:
                    moved[_FACING - target] = 0
                    moved[_THEIR_BAR] += 1
                further.setdefault(bytes(moved), (*steps, (source, target)))
        if not further:
            return used, plays
        plays = further
    return len(dice), plays


def _single_steps(board: Board, die: int) -> list[tuple[int, int]]:
    if board[BAR]:
        return [(BAR, BAR - die)] if board[_FACING - BAR + die] < 2 else []
    rear = len(board[1:SIDE].rstrip(b"\0"))
    steps = [
        (source, source - die)
        for source in range(rear, die, -1)
        if board[source] and board[_FACING - source + die] < 2
    ]
    if 0 < rear <= 6 and board[min(die, rear)]:
        steps.append((min(die, rear), OFF))
    return steps


def find_play(board: Board, high: int, low: int, steps: Steps) -> tuple[Board, Steps] | None:
    """Read written steps as a legal play: the board after it and one step per die, or None.

    Steps may come in any order, and one step may use several dice. Such a step hits on its way
    only if every route does. However a play is written, its steps are those of `legal_plays`.
    """
    plan = _PLANS[high, low, steps]
    if plan is not None and (after := _follow(board, plan[0])) is not None:
        route = plan[1]
        if high != low and route[0][1] == route[1][0] and route[0][0] - route[0][1] == low:
            route = _higher_die_first(board, high, low, after, route)
        return after, route
    if not steps:
        return None if _single_steps(board, high) or _single_steps(board, low) else (board, ())
    plays = legal_plays(board, high, low)
    if len(steps) == 1:
        for after, route in plays.items():
            if route == steps:
                return after, route
    written = force_play(board, steps)
    if written is None:
        return None
    fitting = [
        (after[_THEIR_BAR], after, route)
        for after, route in plays.items()
        if after[:SIDE] == written[:SIDE]
    ]
    if not fitting:
        return None
    # The written hits come first: a route may add to them, but only when it has to.
    _, after, route = min(
        fitting, key=lambda f: (any(map(int.__gt__, f[1][SIDE:-1], written[SIDE:-1])), f[0], f[1])
    )
    return after, route


def _higher_die_first(board: Board, high: int, low: int, after: Board, route: Steps) -> Steps:
    """The other way for one checker that took the lower die first, if it comes to the same."""
    (source, passed), (_, target) = route
    if target == OFF:
        return legal_plays(board, high, low)[after]
    other = source - high
    if board[_FACING - passed] or board[_FACING - other]:
        return route
    return (source, other), (other, target)


def force_play(board: Board, steps: Steps) -> Board | None:
    """Move checkers as written, whatever the dice. None if no real board could result."""
    counts = list(board)
    for source, target in steps:
        counts[source] -= 1
        counts[target] += 1
    if min(counts) < 0:
        return None
    for _, target in steps:
        if OFF < target < BAR and counts[_FACING - target] == 1:
            counts[_FACING - target] = 0
            counts[_THEIR_BAR] += 1
    if any(OFF < point < BAR and counts[point] and counts[_FACING - point] for _, point in steps):
        return None
    return bytes(counts)


_Plan = tuple[tuple[int, int, int], ...]


def _plan(play: tuple[int, int, Steps]) -> tuple[_Plan, Steps] | None:
    """Pair each step with a die, rearmost first, if the steps use the whole roll one die each.

    A step's third number is the lowest point that must be clear for it to bear off.
    """
    high, low, steps = play
    if len(steps) != (4 if high == low else 2):
        return None
    ordered = tuple(sorted(steps, reverse=True))
    for dice in ((high,) * 4,) if high == low else ((high, low), (low, high)):
        plan = [move for step in zip(ordered, dice, strict=True) if (move := _MOVES.get(step))]
        if len(plan) == len(dice):
            return tuple(plan), ordered
    return None


_PLANS = Memo(_plan)
_MOVES = {
    ((source, target), die): (source, target, source + 1 if die > source else 7)
    for source in range(1, SIDE)
    for die in range(1, 7)
    for target in [max(source - die, OFF)]
}


def _follow(board: Board, plan: _Plan) -> Board | None:
    """The common case, without generating every play: None leaves the question open."""
    moved = bytearray(board)
    for source, target, clear_from in plan:
        if not moved[source] or (moved[BAR] and source != BAR):
            return None
        if target:
            if facing := moved[_FACING - target]:
                if facing > 1:
                    return None
                moved[_FACING - target] = 0
                moved[_THEIR_BAR] += 1
        elif any(moved[clear_from:SIDE]):
            return None
        moved[source] -= 1
        moved[target] += 1
    return b"" + moved  # Twice as fast as bytes().
