-- One row per seat that the audit covers, with what was known before the match. A side is 1 where
-- this player is in that state and the opponent is not, and -1 the other way round. Players are
-- numbered in order of first appearance. "Earlier" matches started on an earlier day.
create or replace temp table covered_seats as
with ordered as (
    select match_key, started_at, day, winner,
           row_number() over (order by started_at nulls first, fingerprint, match_id)::integer
               as match_order
    from match_days
    where day >= 0
),
seated as materialized (
    select match_key, seat, player, is_shared, day, match_order,
           coalesce(winner <> seat, false) as lost
    from ordered join seated_players using (match_key)
),
numbers as (
    select player, row_number() over (order by min(2 * match_order + seat))::integer as number
    from seated
    where not is_shared and is_covered(day)
    group by player
),
numbered as materialized (
    select match_key, seat, number, day, match_order, lost from seated join numbers using (player)
),
afterwards as (
    select match_key, seat, number, day, match_order,
           row_number() over history - 1 as earlier_matches,
           lag(day) over history as last_day,
           coalesce(lag(lost) over history and lag(lost, 2) over history, false) as lost_two
    from numbered
    where day > 0
    window history as (partition by number order by match_order, seat)
),
days as (
    select number, day, earlier_matches < 10 as is_new,
           coalesce(day - last_day >= 30, false) as is_back, lost_two
    from afterwards
    where last_day is distinct from day
),
members as (
    select unnest(getvariable('audit_group_names')::varchar[]) as player,
           unnest(getvariable('audit_group_from')::date[]) as first_day,
           unnest(getvariable('audit_group_until')::date[]) as last_day
),
suspects as (
    select distinct match_key, seat, true as is_member
    from seated join members using (player) join stored_matches using (match_key)
    where in_period(started_at, first_day, last_day)
),
known as materialized (
    select match_key, seat, day, number, rating, is_member is not null as in_group,
           is_new::tinyint as is_new, is_back::tinyint as is_back, lost_two::tinyint as lost_two
    from seated
    left join numbers using (player)
    left join days using (number, day)
    left join suspects using (match_key, seat)
    left join audit_ratings using (match_key, seat)
    where is_covered(day)
)
select own.match_key, own.seat, own.day, own.number, other.number as opponent_number, own.in_group,
       own.in_group::tinyint - other.in_group::tinyint as group_side,
       sign(own.rating - other.rating)::tinyint as rating_side,
       own.is_new - other.is_new as new_side,
       own.is_back - other.is_back as back_side,
       own.lost_two - other.lost_two as lost_side
from known as own join known as other on own.match_key = other.match_key and own.seat <> other.seat;
