-- The openings and the rolls after a double of the players with a number in this range.
select day, number, event = 'opening' as is_opening, ways, is_hidden, chances, successes
from seat_chances join covered_seats using (match_key, seat)
where number between $first and $last and event in ('opening', 'after-double');
