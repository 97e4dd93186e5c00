-- One row per month, roll and what was rolled before it. A roll is 10 * high + low.
select month, is_earlier, is_hidden, is_opening, roll, previous_roll, opening_roll,
       after_opponent_double, after_own_double, count(*) as rolls
from dice_rolls join audit_matches using (match_key)
where not (is_repeat or is_set_aside)
group by all;
