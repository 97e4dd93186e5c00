-- The state and the players of each chosen match.
select match_key, state, list(player order by seat)
from page_states join seated_players using (match_key)
group by match_key, state;
