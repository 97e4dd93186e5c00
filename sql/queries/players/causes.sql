-- The sums of the stories of the chosen players' finished, analysed matches among the chosen ones,
-- and apart from them those of their money sessions.
select player, match_length = 0 as is_money, count(*) as matches,
       sum(columns('^(start|dice|checker|cube|resignations|rest|result)$')),
       sqrt(sum(dice * dice)) as typical_dice
from chosen_seats
join match_stories using (match_key, seat)
join (select match_key, match_length from stored_matches) using (match_key)
where result is not null
group by player, is_money;
