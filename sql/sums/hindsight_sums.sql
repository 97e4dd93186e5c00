-- One row per match: rolls and doubles of the winners and the losers of its games, and among the
-- rolls that bore off a game's last checker.
with decided as (
    select match_key, game, winner, ending, dice
    from stored_games join chosen_matches using (match_key)
    where winner is not null and not is_repeat
),
by_result as (
    select match_key,
           count(*) filter (seat = winner) as winner_rolls,
           count(*) filter (seat = winner and high_die = low_die) as winner_doubles,
           count(*) filter (seat <> winner) as loser_rolls,
           count(*) filter (seat <> winner and high_die = low_die) as loser_doubles
    from turns join decided using (match_key, game)
    where kind = 'roll' and not is_opening
    group by match_key
),
endings as (
    -- These are the letters of the six doubles.
    select match_key, count(*) as last_rolls,
           count(*) filter (right(dice, 1) in ('a', 'c', 'f', 'j', 'o', 'u')) as last_doubles
    from decided
    where ending = 'borne off' and dice <> ''
    group by match_key
)
from by_result left join endings using (match_key);
