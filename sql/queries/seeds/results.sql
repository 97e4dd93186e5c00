-- $ids has an id on each line, or is NULL for all matches.
select match_id, result, reuses
from seeded_matches
where $ids::varchar is null or match_id in (select unnest(string_split($ids::varchar, chr(10))));
