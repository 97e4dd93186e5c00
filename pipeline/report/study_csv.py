"""The study's table as CSV."""

import pandas as pd

from pipeline.content.gather import Content
from pipeline.stats.study import study_table

_CSV_COLUMNS = [
    *("match_length", "low_pr", "high_pr", "low_pr_luck", "high_pr_luck"),
    *("winner_had_lower_pr", "winner_had_better_luck", "source", "match_id", "started_at", "plies"),
    *("low_std", "high_std", "rsl", "skill_factor"),
    *("high_pr_opening_luck", "high_pr_beforehand_luck", "high_pr_hindsight_luck"),
]


def study_csv(content: Content, candidates: pd.DataFrame) -> str:
    """No cell holds text from a file, so none can be a formula."""
    table = pd.concat(study_table(candidates, study.source) for study in content.studies)
    for column in ("winner_had_lower_pr", "winner_had_better_luck"):
        table[column] = table[column].map({True: "TRUE", False: "FALSE"})
    return table[_CSV_COLUMNS].to_csv(index=False, float_format="%.15g", lineterminator="\n")
