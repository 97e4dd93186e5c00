-- The match, game and turn of each of these places, the dice from there on, and the day.
with places as (
    select place, match_key, match_id, started_at::date as day,
           place // 65536 % 65536 as game, place % 65536 as position
    from (select unnest($places::bigint[]) as place)
    join audit_matches on match_order = place // 65536 // 65536
),
lettered as (
    select match_key, game, turn,
           row_number() over (partition by match_key, game order by turn) as position
    from turns semi join places using (match_key, game)
    where kind = 'roll' and not is_opening
)
select place, match_id, game, turn, dice[position:], day
from places
join lettered using (match_key, game, position)
join stored_games using (match_key, game);
