-- The two players of each chosen match, with their PR and what luck and errors did to their chances.
select match_key, match_id, player, pr, plies, luck_mwc, error_mwc
from stored_matches
join chosen_matches using (match_key)
join seated_players using (match_key)
join (from player_totals where match_key between $first and $last) using (match_key, seat)
order by match_key, seat;
