-- The rows of seat_rolls in which a player with a number in this range is the roller or the opponent.
select day, coalesce(number, 0) as number, coalesce(opponent_number, 0) as opponent_number,
       is_hidden, coalesce(columns('^(rolls|doubles|pips.*|ent.*|luck.*)$'), 0)
from seat_rolls join covered_seats using (match_key, seat)
where number between $first and $last or opponent_number between $first and $last;
