-- One player's seats, newest first.
select match_key, seat
from seated_players join stored_matches using (match_key)
where player = $player
order by started_at desc nulls last, fingerprint desc, match_id desc, seat;
