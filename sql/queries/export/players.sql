-- Each spelling of a name, and its player. The audit's players come first, in the order of their
-- numbers there. Call set_scope first.
select name, player, is_shared
from seated_players left join covered_seats using (match_key, seat)
group by all
order by min(number) nulls last, min(2 * match_key::bigint + seat);
