-- One row per hash of a run of 20 rolls that starts a repeat: it stands in several places,
-- and they do not all follow the same roll. So a longer repeat gives one row, not one for each step.
select run_hash
from audit_runs
group by run_hash
having count(*) > 1 and (min(letter_before) = 0 or min(letter_before) < max(letter_before));
