-- The period's matches in the ledger, oldest first.
select match_length::double as length, coalesce(winner, -1) as winner, luck_0, luck_1
from ledger_matches
where in_period(started_at, $since, $until)
order by started_at nulls first, fingerprint, match_id;
