-- The matches that the audit covers, by month.
select month, is_earlier, count(*) as matches,
       count(*) filter (luck_state = 'waiting') as waiting,
       count(*) filter (luck_state = 'failed') as failed,
       min(started_at) as first_start, max(started_at) as last_start
from audit_matches
group by all;
