-- Those of these ids that a stored match has.
select match_id from stored_matches where match_id in (select unnest(string_split($ids, ' ')));
