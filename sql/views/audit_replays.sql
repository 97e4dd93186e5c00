-- Internal. One row per run of 20 rolls that starts a repeat, with its first and last place: one
-- reused seed would make millions of pairs. A place is (match_order * 2^16 + game) * 2^16 + position.
-- The variable audit_repeated_runs holds the hashes to look at. An undated match is infinitely late.
create or replace view audit_replays as
with copies as (
    select run, is_earlier, (match_order * 65536 + game) * 65536 + position as place,
           coalesce(started_at::date, 'infinity'::date) as day
    from audit_runs
    join audit_matches using (match_key)
    where run_hash in (select unnest(getvariable('audit_repeated_runs')::ubigint[]))
)
select run, count(*) as copies, min(place) as first_place, max(place) as last_place,
       max(day) as last_day,
       count(*) filter (is_earlier) as earlier_copies,
       max(day) filter (is_earlier) as earlier_last_day
from copies
group by run
having count(*) > 1;
