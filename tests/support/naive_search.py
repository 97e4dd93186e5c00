"""The search, written out roll by roll and checker by checker, with none of the product's sums."""

import math
from collections import defaultdict

import numpy as np

from parsers.rules.board import has_contact, pips
from pipeline.store.prospects import allows_large_luck

OUTCOMES = [(max(a, b), min(a, b)) for a in range(1, 7) for b in range(1, 7)]
THETAS = np.array([sign * 1.6 / 2**j for sign in (1, -1) for j in range(8)])
LAMBDAS = np.array([sign * 0.16 / 2**j for sign in (1, -1) for j in range(6)])


def pips_of(roll):
    return sum(roll) * (2 if roll[0] == roll[1] else 1)


def theirs(board, point):
    """The opponent's checkers on the roller's point."""
    return board[26 + 25 - point]


def reach(board, roll, starts):
    points = set()
    for dice in (roll * 2,) if roll[0] == roll[1] else (roll, roll[::-1]):
        for point in starts:
            for die in dice:
                point -= die
                if point < 1 or theirs(board, point) > 1:
                    break
                points.add(point)
    return points


def scores(board, roll, of_game, own):
    yield "double", roll[0] == roll[1]
    yield "pips", pips_of(roll) / 16
    for back in range(1, min(len(of_game), 4) + 1):
        yield f"same-{back}", roll == of_game[-back]
    yield "lately", min(own[-18:].count(roll) / OUTCOMES.count(roll), 2) / 2
    if board:
        starts = [25] if board[25] else [point for point in range(1, 25) if board[point]]
        reached = reach(board, roll, starts)
        yield "hits", any(theirs(board, point) == 1 for point in reached)
        yield "stuck", not reached
        yield "escapes", any(p <= 17 for p in reach(board, roll, [s for s in starts if s >= 18]))


def board_contexts(board):
    own = [point for point in range(1, 26) if board[point]]
    blots = [point for point in range(1, 25) if theirs(board, point) == 1]
    nearest = min((a - b for a in own for b in blots if a > b), default=99)
    closed = {point for point in range(1, 25) if theirs(board, point) > 1}
    contact = has_contact(board)
    return {
        "contact": contact,
        "no-contact": not contact,
        "last-checkers": not contact and board[0] >= 11,
        "on-bar": board[25],
        "direct-shot": not board[25] and nearest <= 6,
        "indirect-shot": not board[25] and 7 <= nearest <= 12,
        "primed": any({p, p + 1, p + 2, p + 3} <= closed for p in range(max(own) - 3)),
        "opponent-on-bar": board[26 + 25],
        "strong-board": contact and sum(point >= 19 for point in closed) >= 4,
    }


def contexts(match, number, turn, of_game):
    length = match.header.length
    away = [length - points for points in match.games[number].score]
    holds = {
        "any": True,
        **(board_contexts(turn.board) if turn.board else {}),
        "first-rolls": len(of_game) < 4,
        "after-double": of_game and of_game[-1][0] == of_game[-1][1],
        f"cube-{min(turn.cube, 4)}": True,
        "one-away": length and 1 in away,
        "deciding": length and max(away) <= turn.cube,
        "first-game": number == 0,
        f"length-{length if length < 2 else min(length // 2 * 2, 8)}": True,
    }
    return [name for name, does in holds.items() if does]


def selections(match, number, turn):
    """Each with the sign of its z."""
    score, seat = match.games[number].score, turn.seat
    winner = match.games[number - 1].winner if number else None
    sides = {
        "trailer": score[1 - seat] - score[seat],
        "behind": pips(turn.board)[0] - 4 - pips(turn.board)[1] if turn.board else 0,
        "owner": 0 if turn.owner < 0 else 1 if turn.owner == seat else -1,
        "loser": 0 if winner is None else -1 if winner == seat else 1,
    }
    yield "everyone", 1
    for name, side in sides.items():
        if side:
            sign = 1 if side > 0 else -1
            yield from ((f"{name} {sign}", sign), (f"{name} both", sign))


def gains(match, number, turn, of_game, own):
    """By score and sign: what the roll adds to each bet. Luck is that of `give_luck`."""
    values = defaultdict(list)
    by_roll = {roll: dict(scores(turn.board, roll, of_game, own)) for roll in set(OUTCOMES)}
    for roll in OUTCOMES:
        for name, value in by_roll[roll].items():
            values[name].append(value)
    possible = [OUTCOMES.index((turn.high, turn.low))] if turn.high else slice(None)
    found = {}
    for name, each in values.items():
        z = np.array(each, float) - sum(each) / 36
        cost = (z @ z) / 36 * (np.exp(abs(THETAS)) - 1 - abs(THETAS))
        found[name] = {s: np.outer(s * z[possible], THETAS).min(axis=0) - cost for s in (1, -1)}
    score = match.games[number].score
    stake = match.header.length, score[turn.seat], score[1 - turn.seat], turn.cube
    if turn.board and not allows_large_luck(*stake):
        luck = (np.array([pips_of(roll) for roll in OUTCOMES])[possible] - 49 / 6) / 20
        found["luck"] = {s: np.log1p(np.outer(s * luck, LAMBDAS)).min(axis=0) for s in (1, -1)}
    return found


def cells_of(match):
    """By score, context and selection: each bet's log wealth."""
    cells, own = defaultdict(float), ([], [])
    for number, game in enumerate(match.games):
        of_game = []
        for turn in game.turns + [game.next_turn] * game.hides_a_roll:
            if turn.kind != "roll" or turn.is_opening:
                continue
            found = gains(match, number, turn, of_game, own[turn.seat])
            for context in contexts(match, number, turn, of_game):
                for selection, sign in selections(match, number, turn):
                    for score, gain in found.items():
                        cells[score, context, selection] += gain[sign]
            if turn.high:
                of_game.append((turn.high, turn.low))
                own[turn.seat].append((turn.high, turn.low))
    return cells


def log_evidence(by_match):
    """Every cell starts with 1, and the weights add up to 1."""
    cells = defaultdict(float)
    for each in by_match:
        for cell, bets in each.items():
            cells[cell] = cells[cell] + bets
    total = 1
    for (_, context, selection), bets in cells.items():
        weight = (1 / 4 if context == "any" else 3 / 92) / (4 if selection == "everyone" else 16)
        total += weight / 11 * (np.exp(bets).mean() - 1)
    return math.log(total)
