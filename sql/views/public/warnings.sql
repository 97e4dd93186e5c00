-- One row per thing that was wrong, or had to be inferred, in a stored match.
create or replace view warnings as
select match_id, game, turn, code, message
from stored_warnings join stored_matches using (match_key);
