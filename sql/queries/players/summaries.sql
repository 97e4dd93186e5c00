-- The chosen players' results and PR in the chosen matches. Most matches first,
-- in an order that owes nothing to the names.
with own as (
    from chosen_seats
),
games as (
    select match_key, list(distinct engine) filter (plies is not null and engine is not null) as engines,
           count(*) filter (winner = 0) as won_0, count(*) filter (winner = 1) as won_1
    from stored_games semi join own using (match_key)
    group by match_key
)
select player as name, bool_or(is_shared) as is_shared, count(distinct match_key) as matches,
       count(*) filter (winner = seat) as won,
       count(*) filter (winner <> seat) as lost,
       count(distinct match_key) filter (match_length = 0) as sessions,
       coalesce(sum(if(seat = 0, won_0, won_1)) filter (match_length = 0), 0) as money_games_won,
       coalesce(sum(if(seat = 0, won_1, won_0)) filter (match_length = 0), 0) as money_games_lost,
       pr(sum(error_emg), sum(decisions)) as pr,
       coalesce(sum(decisions), 0) as decisions,
       coalesce(list(distinct plies order by plies) filter (decisions > 0), []) as plies,
       coalesce(list_sort(list_distinct(flatten(list(distinct engines) filter (decisions > 0)))), [])
           as engines
from own
join stored_matches using (match_key)
join player_totals using (match_key, seat)
left join games using (match_key)
group by player
order by matches desc, min(fingerprint || match_id || seat);
