-- Each player's results and PR in the chosen matches. Most matches first, in an order that owes
-- nothing to the names.
select player as name, bool_or(is_shared) as is_shared, count(distinct match_key) as matches,
       count(*) filter (winner = seat) as won,
       count(*) filter (winner <> seat) as lost,
       pr(sum(error_emg), sum(decisions)) as pr,
       coalesce(sum(decisions), 0) as decisions,
       coalesce(list(distinct plies order by plies) filter (decisions > 0), []) as plies
from stored_matches
join chosen_matches using (match_key)
join seated_players using (match_key)
join player_totals using (match_key, seat)
group by player
order by matches desc, min(fingerprint || match_id || seat);
