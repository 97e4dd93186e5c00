-- How many matches are left out only because they are simulated.
select count(*) from stored_matches semi join simulated_among_real using (match_key)
where is_covered(day_number(started_at));
