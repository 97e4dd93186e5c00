-- One row per day and block: the games that were played to the last checker, and the pips rolled
-- in them, by both players and with the opening.
with played_out as (
    select day, block, sum(roll_pips) as pips
    from dice_rolls
    join (from match_states semi join chosen_matches using (match_key)) using (match_key)
    semi join (from stored_games where ending = 'borne off') using (match_key, game)
    where not is_repeat
    group by day, block, match_key, game
    having bool_or(is_opening)  -- A game from a set position has no usual length.
)
select day, block, count(*) as games, sum(pips)::bigint as pips
from played_out
group by all;
