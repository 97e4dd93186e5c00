-- The first matches that the engine failed or, for NULL, all.
select match_id, plies, message
from analysis_failures join stored_matches using (match_key)
order by all
limit $most;
