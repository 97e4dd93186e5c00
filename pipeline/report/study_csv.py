"""The study's table as CSV."""

import pandas as pd

from pipeline.report.gather import Content
from pipeline.stats.study.analysis import study_table

_CSV_COLUMNS = [
    *("match_length", "low_pr", "high_pr", "low_pr_luck", "high_pr_luck"),
    *("winner_had_lower_pr", "winner_had_better_luck", "source", "match_id", "started_at", "plies"),
    *("low_std", "high_std", "rsl", "skill_factor"),
    *("high_pr_opening_luck", "high_pr_beforehand_luck", "high_pr_hindsight_luck"),
]
_ROWS_AT_ONCE = 20_000


def study_csv(content: Content, candidates: pd.DataFrame) -> str:
    """No cell holds text from a file, so none can be a formula."""
    parts = [",".join(_CSV_COLUMNS) + "\n"]
    for study in content.studies:
        table = study_table(candidates, study.source)[_CSV_COLUMNS]
        for column in ("winner_had_lower_pr", "winner_had_better_luck"):
            table[column] = table[column].map({True: "TRUE", False: "FALSE"})
        table["started_at"] = table["started_at"].astype(str)
        # No cell needs quoting, and `to_csv` takes four times as long.
        form = ",".join("%.15g" if kind.kind == "f" else "%s" for kind in table.dtypes) + "\n"
        for start in range(0, len(table), _ROWS_AT_ONCE):
            columns = (each.tolist() for _, each in table[start : start + _ROWS_AT_ONCE].items())
            lines = "".join(map(form.__mod__, zip(*columns, strict=True)))
            parts.append(lines.replace(",nan", ",").replace(",<NA>", ","))
    return "".join(parts)
