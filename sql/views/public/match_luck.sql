-- One row per match in the study. `source` is 'logged', or 'results' for a row of a results table;
-- the two are studied apart. Luck is in EMG and includes the opening rolls. The opening,
-- beforehand and hindsight parts add up to high_pr_luck, and are NULL for a results row.
create or replace view match_luck as
select match_id, match_length, low_pr, high_pr, low_pr_luck, high_pr_luck, winner_had_lower_pr,
       winner_had_better_luck, source, started_at, plies, low_pr_opening_luck, high_pr_opening_luck,
       high_pr_beforehand_luck, high_pr_hindsight_luck, engine
from study_candidates
where exclusion is null;
