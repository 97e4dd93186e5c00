-- One row per match that `pipeline remove` took out.
create or replace view removals as
select match_id, reason, removed_at
from removed_matches;
