-- What each seat of the chosen matches rolled, in repeated games too.
select match_key, seat, sum(columns(* exclude (match_key, seat, is_repeat)))
from seat_dice join chosen_matches using (match_key)
group by match_key, seat;
