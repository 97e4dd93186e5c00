-- What each analysed turn of the chosen matches was worth to its player.
select match_key, game, turn, dice, checker, cube
from turn_worths
where match_key between $first and $last;
