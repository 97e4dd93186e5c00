-- The first day of the month of the period's latest match.
select date_trunc('month', max(started_at))::date
from stored_matches
where in_period(started_at, $since, $until);
