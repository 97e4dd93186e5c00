-- One row per day, roll and the roll before it.
select day, is_opening, previous_roll, roll, sum(rolls)::integer as rolls
from day_counts
where is_covered(day)
group by all;
