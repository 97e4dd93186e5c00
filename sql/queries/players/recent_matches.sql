-- One player's latest matches among the chosen ones.
select match_id, started_at, match_length, other.player as opponent,
       own.score, other.score as opponent_score, winner = own.seat as won, pr, luck, plies
from seated_players as own
join seated_players as other on other.match_key = own.match_key and other.seat <> own.seat
join stored_matches as m on m.match_key = own.match_key
join player_totals as t on t.match_key = own.match_key and t.seat = own.seat
where own.player = $player and own.match_key in (from chosen_matches)
order by started_at desc nulls last, fingerprint desc, match_id desc, own.seat
limit $most;
