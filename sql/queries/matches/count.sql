-- How many matches the period has.
select count(*) from stored_matches where in_period(started_at, $since, $until);
