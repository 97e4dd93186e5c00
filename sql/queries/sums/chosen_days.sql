-- The days and blocks to write afresh: those that hold the chosen matches, or did when their sums
-- were written. With $adds, a match that has no sums yet is only added to its day.
create or replace temp table chosen_days as
select day, block from match_states join chosen_matches using (match_key)
union
select day, block_of(match_key)
from match_days join chosen_matches using (match_key)
where not $adds or match_key in (select match_key from match_states);
