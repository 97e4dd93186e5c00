-- The days and blocks that hold the chosen matches, or did when their sums were written.
create or replace temp table chosen_days as
select day, block from match_states join chosen_matches using (match_key)
union
select day_number(started_at), block_of(match_key)
from stored_matches join chosen_matches using (match_key);
