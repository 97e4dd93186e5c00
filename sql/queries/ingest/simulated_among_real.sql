-- The number of simulated matches, or 0 if there are no others.
select case when bool_or(not is_simulated) then count(*) filter (is_simulated) else 0 end
from stored_matches;
