-- The story of each chosen match that has one, for the seat that lost or is behind.
select match_key, stories.seat, start, dice, own_checker, other_checker, own_cube, other_cube,
       own_resignations, other_resignations, result, rest
from (from match_stories where match_key between $first and $last) as stories
join chosen_matches using (match_key)
join stored_matches using (match_key)
join seats using (match_key, seat)
qualify row_number() over (
    partition by match_key order by seat = winner, score, seat desc
) = 1;
