-- The chosen players' matches in at most $most stretches each, oldest first, with each stretch's sums.
with own as (
    select player, match_key, seat, started_at, match_length,
           ntile($most) over (
               partition by player order by started_at nulls first, fingerprint, match_id
           ) as stretch
    from chosen_seats join stored_matches using (match_key)
),
valued as (
    select own.*, error_emg, decisions,
           case when result is not null and match_length > 0 then dice end as dice
    from own
    join player_totals using (match_key, seat)
    left join match_stories using (match_key, seat)
)
select player, count(*) as matches, min(started_at)::date as since, max(started_at)::date as until,
       pr(sum(error_emg), sum(decisions)) as pr,
       count(dice) as explained, coalesce(sum(dice), 0), coalesce(sum(dice * dice), 0)
from valued
group by player, stretch
order by player, stretch;
