-- The keys of one player's matches, newest first.
select match_key
from stored_matches
where match_key in (select match_key from seated_players where player = $player)
order by started_at desc nulls last, fingerprint desc, match_id desc;
