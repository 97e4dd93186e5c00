"""For calibration.py: the search's sums of a toy archive, and its evidence on every night."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from toy_dice import HIDDEN, HIGH, IS_DOUBLE, LOW, LUCK, PARTS, ROLL_BETS

from pipeline.stats.audit.evalues import ROLL_PIPS, Floats, mix
from pipeline.stats.audit.search import log_evidence, score_tally, so_far
from pipeline.stats.audit.search_cells import SCORES
from pipeline.stats.audit.tally import SumRows
from pipeline.store.prospects import Columns, dice_prospects

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_WAYS = 2 - IS_DOUBLE
_EVENTS = {"hits": LUCK > 0.1, "stuck": LUCK < -0.1, "escapes": LUCK > 0}
"""By position and roll."""


class Facts(NamedTuple):
    """Each has a value for every roll. A match has three games."""

    night: Ints
    game: Ints
    seat: Ints
    number: Ints
    position: Ints
    roll: Ints
    hidden: Mask


def _each_roll(facts: Facts) -> Columns:
    """What each roll adds to the columns of `day_search`."""
    roll, is_written = facts.roll, ~facts.hidden
    pips = ROLL_PIPS[roll] * is_written
    luck = ROLL_BETS[facts.position * (HIDDEN + 1) + np.where(is_written, roll, HIDDEN), PARTS[2]]
    columns: Columns = {
        **dict.fromkeys(("rolls", "luck_needed", "luck_rolls"), np.ones(len(roll))),
        "doubles": IS_DOUBLE[roll] & is_written,
        "pips": pips,
        "pips_squared": pips**2,
        "luck": LUCK[facts.position, roll],
        **{f"luck_bet_{number}": bets for number, bets in enumerate(luck.T)},
    }
    events = {
        name: ((holds @ _WAYS)[facts.position], holds[facts.position, roll])
        for name, holds in _EVENTS.items()
    }
    for back in range(1, 5):
        before = np.roll(roll, back)
        events[f"same-{back}"] = _WAYS[before] * (facts.number >= back), roll == before
    turns = {"match_key": facts.game // 3, "game": facts.game, "seat": facts.seat}
    dice = {"high_die": HIGH[roll] * is_written, "low_die": LOW[roll] * is_written}
    lately = dice_prospects(turns | dice, np.ones(len(roll), bool))
    score, total = np.nan_to_num(lately["lately_score"]), lately["lately_total"]
    events["lately"] = lately["lately_ways"], score > 0
    for name, (ways, success) in events.items():
        columns[f"{name}.chances"] = ways > 0
        columns[f"{name}.successes"] = success & is_written & (ways > 0)
        columns[f"{name}.ways"] = ways
        columns[f"{name}.variance"] = ways * (36 - ways)
    return columns | {
        "lately.score": score,
        "lately.total": total,
        "lately.most": lately["lately_most"],
        "lately.variance": 36 * lately["lately_squares"] - total**2,
    }


def nightly_search(facts: Facts, contexts: Sequence[Mask], sides: Sequence[Ints]) -> Floats:
    """The log e-value after each night."""
    rollers = [contexts[0], *(side == sign for side in sides for sign in (1, -1))]
    members = [np.flatnonzero(context & roller) for context in contexts for roller in rollers]
    size = (facts.night[-1] + 1) * len(members)
    first_row = facts.night * len(members) + size * facts.hidden
    rows = np.concatenate([first_row[each] + place for place, each in enumerate(members)])
    places = rows, np.concatenate(members)
    adding = sparse.coo_array((np.ones(len(rows), np.float32), places), (2 * size, len(facts.roll)))
    each = _each_roll(facts)
    totals = adding @ np.array(list(each.values()), np.float32).T.copy()
    kept = np.flatnonzero(totals[:, 0])
    columns = dict(zip(each, totals[kept].T.astype(float, order="C"), strict=True))
    sums = SumRows(columns | {"is_hidden": kept >= size}, kept % size, int(size))
    wealth = [mix(so_far(score_tally(sums, score).padded)) for score in SCORES]
    return log_evidence(np.stack(wealth, axis=1))
