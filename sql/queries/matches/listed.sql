-- The period's matches, newest first: all, or those of a player, or those between two.
select match_id, site_match_id, started_at, match_length, ending, is_simulated,
       [a.player, b.player] as players, [a.score, b.score] as score,
       [a.player, b.player][winner + 1] as winner
from stored_matches as m
join seated_players as a on a.match_key = m.match_key and a.seat = 0
join seated_players as b on b.match_key = m.match_key and b.seat = 1
where in_period(started_at, $since, $until)
  and ((coalesce(a.player = $player::varchar, true) and coalesce(b.player = $other::varchar, true))
       or (coalesce(b.player = $player::varchar, true) and coalesce(a.player = $other::varchar, true)))
order by started_at desc nulls last, fingerprint desc, match_id desc;
