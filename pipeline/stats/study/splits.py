"""Two totals taken apart: the worse player's luck, and the result of a match."""

import numpy as np
import pandas as pd

from pipeline.stats.study.quantities import LengthShares, LuckParts, Mean, ResultSplit, Shares


def luck_parts(table: pd.DataFrame) -> LuckParts | None:
    """None for matches without rolls."""
    columns = {part: table[f"high_pr_{part}_luck"] for part in LuckParts.model_fields}
    if any(column.isna().any() for column in columns.values()):
        return None
    return LuckParts(
        **{part: Mean(mean=x.mean(), se=x.std() / len(x) ** 0.5) for part, x in columns.items()}
    )


def luck_and_skill(table: pd.DataFrame) -> ResultSplit | None:
    """None for matches without rolls."""
    if table["net_luck_mwc"].isna().any():
        return None
    better_won = table["winner_had_lower_pr"].to_numpy(bool)
    luckier_won = table["winner_had_better_luck"].to_numpy(bool)
    length = table["match_length"].to_numpy(int)
    # From the winner's side, whose result is +1/2.
    luck, skill = (
        np.where(better_won, 1, -1) * table[column].to_numpy(float)
        for column in ("net_luck_mwc", "skill_mwc")
    )

    def shares(chosen: slice | np.ndarray) -> dict[str, float]:
        rest = 0.5 - luck[chosen] - skill[chosen]
        return {
            "n": len(rest),
            "luck": luck[chosen].mean() / 0.5,
            "skill": skill[chosen].mean() / 0.5,
            "rest": rest.mean() / 0.5,
            "variance_explained": 1 - (rest**2).mean() / 0.5**2,
        }

    return ResultSplit(
        overall=Shares.model_validate(shares(slice(None))),
        by_length=[
            LengthShares.model_validate({"match_length": each} | shares(length == each))
            for each in np.unique(length).tolist()
        ],
        luckier_won=int((luck > 0).sum()),
        wrong_side=int((luck + skill <= 0).sum()),
        outliers=int(((luck <= 0) & (skill <= 0)).sum()),
        outliers_by_pr=int(((luck <= 0) & ~better_won).sum()),
        emg_outliers_luckier=int(((luck > 0) & ~better_won & ~luckier_won).sum()),
    )
