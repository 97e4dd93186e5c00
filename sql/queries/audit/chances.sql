-- One row per day, event and its ways out of 36, and another for the hidden rolls.
with kinds as (
    select day, event, ways, is_hidden, in_group, group_side, rating_side, new_side,
           sum(chances) as chances, sum(successes) as successes
    from seat_chances join covered_seats using (match_key, seat)
    group by all
),
named as (
    select day, ways, is_hidden, chances, successes, unnest(case event
        when 'opening' then [
            case when group_side > 0 then 'opening-group' end,
            case when rating_side < 0 then 'opening-lower-rated' end,
            case when new_side > 0 then 'opening-newcomer' end
        ]
        when 'after-double' then [event, case when in_group then 'after-group-double' end]
        else [event] end) as event
    from kinds
)
select day, event, ways, is_hidden, sum(chances)::double as chances,
       sum(successes)::double as successes
from (from named where event is not null union all by name from day_chances where is_covered(day))
group by all;
