-- The ledger's sums over the chosen matches, for the chosen players.
select player, count(*), sum(if(seat = 0, luck_0, luck_1)), sum(if(seat = 0, luck_1, luck_0)),
       count(*) filter (match_length = 1), coalesce(sum(match_length) filter (match_length > 1), 0),
       sum(sqrt(match_length))
from chosen_seats join ledger_matches using (match_key)
where not is_shared
group by player
order by player;
