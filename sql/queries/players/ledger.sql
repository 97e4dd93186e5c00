-- The period's matches in the ledger, oldest first. A shared name is NULL.
select l.match_key, match_length::double as length, coalesce(winner, -1) as winner, luck_0, luck_1,
       if(a.is_shared, null, a.player) as player_0, if(b.is_shared, null, b.player) as player_1
from ledger_matches as l
join seated_players as a on a.match_key = l.match_key and a.seat = 0
join seated_players as b on b.match_key = l.match_key and b.seat = 1
where in_period(started_at, $since, $until)
order by started_at nulls first, fingerprint, match_id;
