-- The id of the match that a record was stored in.
select any_value(match_id) from file_matches join stored_matches using (match_key)
where digest = $digest;
