-- The seeded matches that an audit covers. Only those that need review bring their result.
select match_id, started_at::date as day, outcome, reuses,
       case when reuses is not null or outcome in ('differs', 'broken commitment') then result end
           as result
from seeded_matches anti join simulated_among_real using (match_key)
where coalesce(started_at >= $start::timestamp, true) and in_audit(started_at, $until)
order by started_at nulls first, match_id;
