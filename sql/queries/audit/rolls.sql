-- One row per day and context, and another for the hidden rolls.
with kinds as (
    select day, is_hidden, in_group, rating_side, new_side, back_side, lost_side,
           sum(columns('^(rolls|doubles|pips.*|luck.*)$'))
    from seat_rolls join covered_seats using (match_key, seat)
    where in_group or rating_side <> 0 or new_side <> 0 or back_side <> 0 or lost_side <> 0
    group by all
),
named as (
    select *, unnest([
        case when in_group then 'group' end,
        case rating_side when 1 then 'higher-rated' when -1 then 'lower-rated' end,
        case new_side when 1 then 'newcomer' when -1 then 'against-newcomer' end,
        case back_side when 1 then 'returning' when -1 then 'against-returning' end,
        case lost_side when 1 then 'lost-two' when -1 then 'against-lost-two' end
    ]) as context
    from kinds
)
select day, context, is_hidden, sum(columns('^(rolls|doubles|pips.*|luck.*)$'))::double
from (from named where context is not null union all by name from day_rolls where is_covered(day))
group by all;
