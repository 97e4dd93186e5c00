-- The ids that may have been made from one of these $names or an erased one, or with $every all
-- ids, each with what is published in its place.
with withheld as (
    select unnest($names::varchar[]) as name union select alias from forgotten_names
)
select match_id, stand_in
from stand_in_ids
where $every
   or match_id in (from erased_ids)
   or match_key in (
       select match_key
       from (
           select match_key, name from seats
           union all select match_key, unnest(players) from removed_matches
       ) semi join withheld using (name)
   );
