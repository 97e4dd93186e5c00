-- One row per place of a run whose hash is in the variable audit_repeated_runs. A place is
-- (match_order * 2^16 + game) * 2^16 + position. An undated match counts as infinitely late.
create or replace view audit_copies as
select run, match_key, match_order, is_earlier,
       (match_order * 65536 + game) * 65536 + position as place,
       coalesce(started_at::date, 'infinity'::date) as day
from audit_runs
join audit_matches using (match_key)
where run_hash in (select unnest(getvariable('audit_repeated_runs')::ubigint[]));
