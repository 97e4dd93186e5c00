-- For each player, a number that changes with any of their matches, with which of those have pages,
-- and with which are against a private player.
with flags as (
    select match_key, state,
           match_key in (select unnest($paged::varchar::integer[])) as has_page,
           match_key in (
               select match_key from seated_players where list_contains($private::varchar[], player)
           ) as is_private
    from page_states
)
select player, sum(hash(state, has_page, is_private))
from seated_players join flags using (match_key)
group by player;
