-- The keys of one player's matches, newest first, and whether each is in the period and against
-- that opponent, if one is given.
select match_key,
       in_period(started_at, $since, $until) and ($vs::varchar is null or match_key in (
           select match_key from seated_players where player = $vs and player <> $player
       ))
from stored_matches
where match_key in (select match_key from seated_players where player = $player)
order by started_at desc nulls last, fingerprint desc, match_id desc;
