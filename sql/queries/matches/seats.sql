-- One match's two players, with their PR.
select player, pr, plies
from stored_matches
join seated_players using (match_key)
join (from player_totals where match_key = $key) using (match_key, seat)
order by seat;
