-- The keys of the other matches in those days and blocks.
select match_key
from match_states semi join chosen_days using (day, block) anti join chosen_matches using (match_key)
order by match_key;
