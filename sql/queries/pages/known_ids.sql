-- Those of these ids that a match has, stored or removed, or is published under.
select unnest(string_split($ids, ' '))
intersect
select unnest([match_id, stand_in]) from stand_in_ids;
