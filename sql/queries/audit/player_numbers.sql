-- Each tested player by number.
select number, any_value(player)
from covered_seats join seated_players using (match_key, seat)
where number is not null
group by number;
