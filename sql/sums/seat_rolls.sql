-- One row per seat in a match, and another for its hidden rolls: sums over its rolls after the
-- opening. entries_N counts the attempts to enter against N closed points.
select match_key, seat, is_hidden,
       count(*)::integer as rolls,
       sum(is_double::integer)::integer as doubles,
       sum(roll_pips)::integer as pips,
       sum(roll_pips * roll_pips)::integer as pips_squared,
       sum((entry_ways = 35)::integer)::integer as entries_1,
       sum((entry_ways = 32)::integer)::integer as entries_2,
       sum((entry_ways = 27)::integer)::integer as entries_3,
       sum((entry_ways = 20)::integer)::integer as entries_4,
       sum((entry_ways = 11)::integer)::integer as entries_5,
       sum(entered::integer)::integer as entered,
       sum(needs_luck::integer)::integer as luck_needed,
       count(least_luck)::integer as luck_rolls,
       sum((not luck_in_bounds)::integer)::integer as luck_faults,
       sum(least_luck) as luck,
       sum(columns('luck_bet_.*'))
from audit_rolls
where not is_opening
group by all;
