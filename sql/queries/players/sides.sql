-- What the chosen players rolled in the chosen matches, and what their opponents did.
select player, dice.seat = own.seat as is_own,
       sum(columns(dice.* exclude (match_key, seat, is_repeat)))
from chosen_seats as own join seat_dice as dice using (match_key)
where not is_repeat
group by player, is_own;
