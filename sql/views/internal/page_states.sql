-- One row per chosen match. `state` changes with whatever a page shows of it, and reads no turn:
-- the fingerprint stands for the dice and plays, and the stored sums for the analysis.
create or replace view page_states as
with parts as (
    select match_key, hash(m) as part from stored_matches as m
    union all
    select match_key, hash(seat, player, score, is_shared) from seated_players
    union all
    select match_key, hash(game, winner, points, ending, is_repeat, plies, engine, has_luck)
    from stored_games
    union all
    select match_key, hash(t) from seat_totals as t
    union all
    select match_key, hash(seat, valued_cube_rolls, lucky_ways) from seat_dice
)
select match_key, hash(sum(part)) as state
from parts semi join chosen_matches using (match_key)
group by match_key;
