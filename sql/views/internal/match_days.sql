-- One row per match, with the day under which the audit counts it. No audit covers the day -1.
create or replace view match_days as
select match_key, started_at, winner, fingerprint, match_id,
       if(match_key in (from simulated_among_real), -1, day_number(started_at)) as day
from stored_matches;
