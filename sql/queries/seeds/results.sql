-- $ids has an id on each line, or is NULL for all matches.
select match_id, result, reuses,
       seed_id in (select seed_id from stored_seeds semi join spent_seeds using (seed)) as is_spent
from seeded_matches
where $ids::varchar is null or match_id in (select unnest(string_split($ids::varchar, chr(10))));
