-- The first place whose luck no roll can have.
select match_id, game, turn
from audit_rolls join audit_matches using (match_key)
where not luck_in_bounds and not is_opening
order by match_order, game, turn
limit 1;
