-- One row per seat in a match, under the name that the settings give that player.
create or replace view seated_players as
with aliases as (
    select unnest(getvariable('alias_spellings')::varchar[]) as name,
           unnest(getvariable('alias_players')::varchar[]) as player
)
select match_key, seat, coalesce(aliases.player, name) as player, name, rating, score,
       name = '' or coalesce(
           list_contains(getvariable('shared_names')::varchar[], coalesce(aliases.player, name)),
           false
       ) as is_shared
from seats left join aliases using (name);
