-- Rows that name a match by an id which is gone get the id of the match that took its place.
update stored_seeds set match_name = new
from incoming
where ltrim(lower(match_name), '0') = ltrim(old, '0')
  and old not in (select match_id from stored_matches);
