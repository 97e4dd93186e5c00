-- How many matches started after the last day that is settled, and would otherwise be covered.
select count(*) from stored_matches
where started_at::date > $settled and in_period(started_at, $since, $until);
