-- How many matches started after the last day that is settled, and would otherwise be covered.
select count(*) from stored_matches anti join simulated_among_real using (match_key)
where started_at::date > $settled and in_period(started_at, $since, $until);
