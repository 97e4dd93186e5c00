-- One row per covered match between two days that the player with this number, or a member of the
-- group, sat in, where either is asked for. Each lead is seat 1's gain over seat 0.
with wanted as (
    select distinct match_key
    from covered_seats
    where day between $first and $last
      and coalesce(number = $player, $player is null) and (in_group or not $group)
),
luck as (
    select match_key, sum(luck_mwc * (2 * seat - 1)) as luck_lead
    from seat_totals semi join wanted using (match_key)
    group by match_key
    having sum(rolls_without_luck) = 0
),
pips as (
    select match_key, sum((pips - rolls * 49 / 6) * (2 * seat - 1)) as pips_lead
    from seat_rolls semi join wanted using (match_key)
    where not is_hidden
    group by match_key
),
openings as (
    select match_key, sum(successes * (2 * seat - 1)) as openings_lead
    from seat_chances semi join wanted using (match_key)
    where event = 'opening'
    group by match_key
),
names as (
    select match_key, list(player order by seat) as players
    from seated_players semi join wanted using (match_key)
    group by match_key
)
select match_id, site_match_id, started_at::date as day, players, winner,
       case when match_length > 0 then luck_lead end as luck,
       coalesce(pips_lead, 0)::double as pips, coalesce(openings_lead, 0)::double as openings
from names
join stored_matches using (match_key)
left join luck using (match_key)
left join pips using (match_key)
left join openings using (match_key)
order by match_id;
