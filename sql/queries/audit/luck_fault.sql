-- The first place whose luck no roll can have.
with faulty as (
    select match_key, match_id
    from audit_matches semi join (from seat_rolls where luck_faults > 0) using (match_key)
    order by match_order
    limit 1
)
select match_id, game, turn
from audit_rolls join faulty using (match_key)
where not luck_in_bounds and not is_opening
order by game, turn
limit 1;
