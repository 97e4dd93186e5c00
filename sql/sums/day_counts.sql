-- One row per day, block, roll and the roll before it. A roll is 10 * high + low, or 0 if it is
-- hidden or there is none.
select day, block, is_opening, coalesce(previous_roll, 0)::tinyint as previous_roll,
       coalesce(roll, 0)::tinyint as roll, count(*)::integer as rolls
from audit_rolls
group by all;
