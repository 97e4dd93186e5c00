-- Sums over the chances to extend a run in the chosen matches: of one player or, for NULL, of all
-- whose names are their own.
select player, kind, streak, sum(chances), sum(ways) / 36, sum(ways_squared) / 1296, sum(grew)
from streak_sums join chosen_matches using (match_key) join seated_players using (match_key, seat)
where coalesce(player = $player::varchar, not is_shared)
group by all;
