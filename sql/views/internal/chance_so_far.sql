-- One row per turn of a chosen match. `side` is 1 if this player's chance to win the game was under
-- a half after its latest earlier analysed play, -1 if it was over, and otherwise 0.
create or replace view chance_so_far as
select match_key, game, turn,
       coalesce(last_value(sign(0.5 - win_chance) * (1 - 2 * seat) ignore nulls) over (
           partition by match_key, game order by turn
           rows between unbounded preceding and 1 preceding
       ) * (1 - 2 * seat), 0)::tinyint as side
from turns join chosen_matches using (match_key);
