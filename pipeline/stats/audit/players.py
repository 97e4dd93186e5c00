"""Each player's test: the mean of four e-values on that player's own rolls."""

from typing import Any

import numpy as np
import pandas as pd

from pipeline.stats.audit.evalues import Floats, mix
from pipeline.stats.audit.results import PlayerTest
from pipeline.stats.audit.site import Gaps, evidence
from pipeline.stats.audit.sums import Sums, month_name
from pipeline.stats.audit.tally import Rows, Tally, onset, since_each
from pipeline.stats.audit.verdict import player_threshold


def combine(doubles: Floats, pips: Floats, entry: Floats, luck: Floats | None) -> Floats:
    """A player's log e-value from the bets of its four parts. A missing part counts as 1."""
    parts = [mix(doubles), mix(pips), mix(entry)]
    parts.append(np.zeros_like(parts[0]) if luck is None else mix(luck))
    return mix(np.stack(parts, axis=-1))


def judge_players(sums: Sums) -> list[PlayerTest]:
    """One test for each player who is not a shared name, in order of first appearance."""
    gaps = Gaps.of(sums)
    doubles, pips, entry, luck = _parts(Rows(sums.players, by="player_number")).values()
    assert luck.lacking is not None
    raw = combine(doubles.raw, pips.raw, entry.raw, None if gaps.no_luck else luck.raw)
    without_luck = combine(doubles.padded, pips.padded, entry.padded, None)
    padded = combine(
        doubles.padded, pips.padded, entry.padded, None if gaps.no_luck else luck.padded
    )

    rows = {int(number): row for row, number in enumerate(doubles.keys)}
    tests = []
    for number, name in sorted(sums.names.items()):
        threshold = player_threshold(number)
        fields: dict[str, Any] = {"threshold": threshold, "rolls": 0}
        if (row := rows.get(number)) is not None:
            doubt = gaps.doubt(luck.lacking[row])
            convicting = without_luck[row] if doubt else padded[row]
            fields = evidence(threshold, raw[row], padded[row], convicting, doubt)
            fields |= {"rolls": int(doubles.chances[row]), "hidden": int(doubles.hidden[row])}
            if fields["alarm"]:
                own = sums.players[sums.players["player_number"] == number]
                uses_luck = not gaps.no_luck and (not doubt or fields["status"] == "review")
                fields |= _explain(own, uses_luck)
        tests.append(PlayerTest(name=name, number=number, **fields))
    return tests


def _parts(rows: Rows) -> dict[str, Tally]:
    attempts = [(36 - closed**2, rows[f"entries_{closed}"]) for closed in range(1, 6)]
    return {
        "doubles": rows.doubles(rows.all),
        "pips": rows.pips(rows.all),
        "entry": rows.events(rows.all, rows["entered"], attempts),
        "luck": rows.luck(rows.all),
    }


def _explain(own: pd.DataFrame, uses_luck: bool) -> dict[str, Any]:
    """Which part raised a player's alarm, by how much, and since when."""
    parts = {
        name: tally for name, tally in _parts(Rows(own)).items() if uses_luck or name != "luck"
    }
    strongest = max(parts, key=lambda name: float(mix(parts[name].padded.sum(axis=0))))
    tally = parts[strongest]
    row = onset(tally.keys, tally.chances, mix(since_each(tally.padded)))
    began = None if row is None else month_name(tally.keys[row])
    since = None if row is None else tally.estimate(slice(row, None))
    overall = tally.estimate()
    return {"strongest": strongest, "began": began, "overall": overall, "since_began": since}
