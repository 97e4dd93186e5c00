select match_id from stored_matches where match_key = $key;
