-- One row per seat in a match, kind of run and length so far: how often the run
-- could have grown by one, the exact ways (of 36) that it had, and how often it did. Runs stay
-- within a game. A dance is a failure to enter against 1 to 5 closed points.
with written as not materialized (
    select match_key, game, turn, seat, is_double, after_own_double, entry_ways, entered
    from dice_rolls join chosen_matches using (match_key)
    where not (is_hidden or is_opening or is_repeat)
),
-- A first double needs no sorting, which spares five rolls in six.
chances as (
    select match_key, game, turn, seat, 1::tinyint as head_start, 6::tinyint as ways,
           is_double as grew
    from written
    where after_own_double
    union all
    select match_key, game, turn, seat, 0::tinyint, 36 - entry_ways, not entered
    from written
    where entry_ways is not null
),
numbered as (
    select *, row_number() over (partition by match_key, game, seat, head_start order by turn) as n
    from chances
),
streaks as (
    select match_key, seat, head_start, ways, grew,
           head_start + n - 1 - coalesce(max(case when not grew then n end) over earlier, 0)
               as streak
    from numbered
    window earlier as (
        partition by match_key, game, seat, head_start order by turn
        rows between unbounded preceding and 1 preceding
    )
)
select match_key, seat, if(head_start = 1, 'doubles', 'dances') as kind, streak,
       count(*) as chances, sum(ways)::bigint as ways,
       sum(ways::integer * ways)::bigint as ways_squared, sum(grew::integer)::bigint as grew
from streaks
group by match_key, seat, head_start, streak
union all
select match_key, seat, 'doubles', 0, count(*), 6 * count(*), 36 * count(*),
       sum(is_double::integer)::bigint
from written
where not after_own_double
group by match_key, seat;
