-- One row per logged match and per row of a results table, with the first reason that keeps it
-- out of the study. `exclusion` is NULL for a match in the study.
create or replace view study_candidates as
select source, match_id, started_at, match_length, plies, low_pr, high_pr, low_pr_luck,
       high_pr_luck, winner_had_lower_pr, winner_had_better_luck, low_pr_opening_luck,
       high_pr_opening_luck, exclusion, high_pr_beforehand_luck, high_pr_hindsight_luck, engine
from study_rows;
