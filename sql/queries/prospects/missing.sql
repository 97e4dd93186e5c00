-- The keys of the matches that have yet to get their rows in `prospects`.
select match_key from missing_prospects order by match_key;
