-- One row per seat in a match, event and its ways out of 36, and another for the hidden rolls.
-- Each opening is a chance for both seats. A game from a set position has none.
with counted as (
    select match_key, game, seat, is_opening, is_hidden, is_double, score_side, lucky_ways, is_lucky
    from audit_rolls
    where is_opening or lucky_ways is not null
),
results as (
    select match_key, game + 1 as game, winner as last_winner, starter as last_opener
    from stored_games join chosen_matches using (match_key)
),
openings as (
    select match_key, side as seat, is_hidden, side = counted.seat as success,
           unnest([
               'opening',
               case when if(side = counted.seat, score_side, -score_side) < 0
                    then 'opening-trailing' end,
               case when side <> last_winner then 'opening-after-loss' end,
               case when side = last_opener then 'opener-repeats' end
           ]) as event,
           18 as ways
    from counted left join results using (match_key, game), (values (0), (1)) as sides (side)
    where is_opening and is_double is not true
),
events as (
    from openings where event is not null
    union all
    select match_key, seat, is_hidden, is_lucky, 'after-double', lucky_ways
    from counted
    where lucky_ways is not null
)
select match_key, seat::tinyint as seat, event, ways::tinyint as ways, is_hidden,
       count(*)::integer as chances, count(*) filter (success and not is_hidden)::integer as successes
from events
group by all;
