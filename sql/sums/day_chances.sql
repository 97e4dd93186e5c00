-- One row per day, block, event and its ways out of 36, and another for the hidden rolls.
with kinds as (
    select day, block, is_hidden, entry_ways, entered, shot_ways, hit, is_double,
           after_own_double, after_opponent_double,
           2 - (previous_roll % 11 = 0)::integer as repeat_ways,
           roll = previous_roll as repeated,
           2 - (opening_roll % 11 = 0)::integer as opening_ways,
           roll = opening_roll as repeated_opening,
           count(*) as rolls
    from audit_rolls
    where not is_opening
    group by all
),
events as (
    select day, block, is_hidden, rolls,
           unnest(['entry', 'shots', 'repeats', 'opening-repeated', 'double-after-own',
                   'double-after-opponent']) as event,
           unnest([entry_ways, shot_ways, repeat_ways, opening_ways, if(after_own_double, 6, null),
                   if(after_opponent_double, 6, null)])::tinyint as ways,
           unnest([entered, hit, repeated, repeated_opening, is_double, is_double]) as success
    from kinds
)
select day, block, event, ways, is_hidden, sum(rolls)::integer as chances,
       sum(if(success, rolls, 0))::integer as successes
from events
where ways is not null
group by all;
