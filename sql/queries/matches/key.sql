-- The key of the match with this id.
select match_key from stored_matches where match_id = $match_id;
