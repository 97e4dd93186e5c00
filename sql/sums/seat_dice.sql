-- One row per seat in a match, and another for its repeated games: what it rolled,
-- and how many entries and shots it could expect. Only `openings` counts opening rolls.
with takes as (
    select match_key, game, turn + 1 as turn, true as follows_take
    from turns join chosen_matches using (match_key)
    where kind = 'take'
)
select match_key, seat, is_repeat,
       count(*) filter (is_opening) as openings,
       count(*) filter (not is_opening) as rolls,
       count(*) filter (not is_opening and is_double) as doubles,
       (sum(roll_pips) filter (not is_opening))::bigint as pips,
       count(luck) filter (not is_opening) as luck_rolls,
       sum(luck) filter (not is_opening) as luck,
       sum(luck * luck) filter (not is_opening) as luck_squared,
       count(entry_ways) as entries,
       count(*) filter (entered) as entered,
       sum(entry_ways)::bigint as entry_ways,
       count(shot_ways) as shots,
       count(*) filter (hit) as hits,
       sum(shot_ways)::bigint as shot_ways,
       count(*) filter (not is_opening and phase > 0) as race_rolls,
       count(*) filter (not is_opening and phase > 0 and is_double) as race_doubles,
       count(*) filter (follows_take) as cube_rolls,
       count(*) filter (follows_take and is_double) as cube_doubles,
       count(lucky_ways) as valued_cube_rolls,
       count(*) filter (is_lucky) as lucky_cube_rolls,
       sum(lucky_ways)::bigint as lucky_ways,
       count(*) filter (not is_opening and luck > 0.3) as jokers,
       count(*) filter (not is_opening and luck < -0.3) as anti_jokers
from dice_rolls
join chosen_matches using (match_key)
left join takes using (match_key, game, turn)
where not is_hidden
group by match_key, seat, is_repeat;
