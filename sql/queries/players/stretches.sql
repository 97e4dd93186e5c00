-- The chosen players' matches in at most $most stretches each, oldest first, with each stretch's sums.
with own as (
    select player, match_key, seat, started_at, match_length,
           ntile($most) over (
               partition by player order by started_at nulls first, fingerprint, match_id
           ) as stretch
    from chosen_seats join stored_matches using (match_key)
),
valued as (
    select own.*, error_emg, decisions, result_mwc, net_luck_mwc, skill_mwc,
           (luck_0 - luck_1) * (1 - 2 * own.seat) as net_luck,
           result_mwc + net_luck_mwc + skill_mwc is not null and own.match_length > 0 as is_explained
    from own
    join player_totals using (match_key, seat)
    left join luck_and_skill using (match_key, seat)
    left join ledger_matches using (match_key)
)
select player, count(*) as matches, min(started_at)::date as since, max(started_at)::date as until,
       pr(sum(error_emg), sum(decisions)) as pr, sum(net_luck) as net_luck,
       count(net_luck) filter (match_length = 1) as one_pointers,
       coalesce(sum(match_length) filter (net_luck is not null and match_length > 1), 0) as points,
       count(*) filter (is_explained) as explained,
       coalesce(sum(result_mwc) filter (is_explained), 0) as result,
       coalesce(sum(net_luck_mwc) filter (is_explained), 0) as luck,
       coalesce(sum(skill_mwc) filter (is_explained), 0) as skill
from valued
group by player, stretch
order by player, stretch;
