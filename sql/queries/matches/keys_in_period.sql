-- The keys of the period's matches.
select match_key from stored_matches where in_period(started_at, $since, $until);
