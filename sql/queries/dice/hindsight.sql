-- Rolls and doubles of the winners and the losers of games, and among games' last rolls.
with decided as materialized (
    select match_key, game, g.winner, g.ending, dice
    from stored_games as g join stored_matches using (match_key)
    where g.winner is not null and not is_repeat
      and in_period(started_at, $since, $until)
),
by_result as (
    select count(*) filter (seat = winner),
           count(*) filter (seat = winner and high_die = low_die),
           count(*) filter (seat <> winner),
           count(*) filter (seat <> winner and high_die = low_die)
    from turns join decided using (match_key, game)
    where kind = 'roll' and not is_opening
),
last_rolls as (
    -- These are the letters of the six doubles.
    select count(*), count(*) filter (right(dice, 1) in ('a', 'c', 'f', 'j', 'o', 'u'))
    from decided
    where ending = 'borne off' and dice <> ''
)
from by_result, last_rolls;
