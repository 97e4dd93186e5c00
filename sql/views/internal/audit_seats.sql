-- One row per seat that the audit covers, with what was known before the match.
create or replace view audit_seats as
with members as (
    select unnest(getvariable('audit_group_names')::varchar[]) as account,
           unnest(getvariable('audit_group_from')::date[]) as first_day,
           unnest(getvariable('audit_group_until')::date[]) as last_day
),
suspects as (
    select distinct match_key, seat, true as in_group
    from seated_players
    join stored_matches using (match_key)
    join members on account = player
    where in_period(started_at, first_day, last_day)
),
rating_gaps as (
    select match_key, sum(rating * (1 - 2 * seat)) as rating_gap
    from audit_ratings
    group by match_key
    having count(*) = 2
)
select match_key, seat, month, is_earlier, player_number,
       luck_state <> 'failed' as counts_luck,
       (sign(rating_gap) * (1 - 2 * seat))::tinyint as rating_side,
       in_group is not null as in_group
from audit_matches
join seated_players using (match_key)
left join audit_players using (player)
left join suspects using (match_key, seat)
left join rating_gaps using (match_key)
where not is_set_aside;
