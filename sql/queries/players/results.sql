-- The chosen players' results in the chosen matches, oldest first, as a W or an L each: of their
-- finished matches, and of their money games. An undated match has no place in that order.
with dated as (
    select player, match_key, seat, match_length, winner, started_at, fingerprint, match_id,
           count(*) over (partition by player, started_at) > 1 as shares_its_time
    from chosen_seats join stored_matches using (match_key)
    where started_at is not null
),
results as (
    select dated.*, 0 as game from dated where match_length > 0
    union all
    select dated.* replace (games.winner as winner), game
    from dated join stored_games as games using (match_key)
    where match_length = 0 and not is_repeat
)
select player, match_length = 0 as is_money,
       string_agg(if(winner = seat, 'W', 'L'), '' order by started_at, fingerprint, match_id, game),
       not bool_or(shares_its_time) as is_order_known
from results
where winner is not null
group by player, is_money;
