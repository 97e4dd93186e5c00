-- The key and the id of every match.
select match_key, match_id from stored_matches order by match_key;
