-- One row per month and context: sums over the rolls after the opening.
select month, is_earlier, is_hidden, phase, score_side, rating_side, cube_side, race_side, in_group,
       on_bar, entry_ways, entered, shot_ways, hit,
       count(*) as rolls,
       sum(is_double::integer)::bigint as doubles,
       sum(roll_pips)::bigint as pips,
       sum(roll_pips * roll_pips)::bigint as pips_squared,
       sum(needs_luck::integer)::bigint as luck_needed,
       count(least_luck) as luck_rolls,
       sum((not luck_in_bounds)::integer)::bigint as luck_faults,
       sum(least_luck) as luck,
       sum(columns('luck_bet_.*'))
from audit_rolls
where not is_opening
group by all;
