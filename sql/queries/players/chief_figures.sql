-- The doubles, entries and shots of the chosen players in the chosen matches.
select player, coalesce(sum(columns('^(rolls|doubles|ent.*|shot.*|hits)$')), 0)
from chosen_seats join seat_dice using (match_key, seat)
where not is_repeat
group by player;
