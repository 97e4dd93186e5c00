-- One row per player and month: sums over that player's own rolls after the opening.
-- entries_N counts the attempts to enter against N closed points.
select player_number, month, is_earlier, is_hidden,
       count(*) as rolls,
       sum(is_double::integer)::bigint as doubles,
       sum(roll_pips)::bigint as pips,
       sum(roll_pips * roll_pips)::bigint as pips_squared,
       sum((entry_ways = 35)::integer)::bigint as entries_1,
       sum((entry_ways = 32)::integer)::bigint as entries_2,
       sum((entry_ways = 27)::integer)::bigint as entries_3,
       sum((entry_ways = 20)::integer)::bigint as entries_4,
       sum((entry_ways = 11)::integer)::bigint as entries_5,
       sum(entered::integer)::bigint as entered,
       sum(needs_luck::integer)::bigint as luck_needed,
       count(least_luck) as luck_rolls,
       sum(least_luck) as luck,
       sum(columns('luck_bet_.*'))
from audit_rolls
where not is_opening and player_number is not null
group by all;
