-- One row per match, stored or removed, with what is published in the place of an id that would
-- give away a name. The archive's first mark is never published, so no guess can be tried on it.
create or replace view stand_in_ids as
select match_key, match_id,
       left(md5((select arg_min(mark, step) from archive_history) || match_id), 12) as stand_in
from (
    select match_key, match_id from stored_matches
    union all select match_key, match_id from removed_matches
);
