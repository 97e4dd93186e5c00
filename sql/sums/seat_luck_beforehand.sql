-- One row per seat in a match that has luck: that of its played rolls after the opening, counted
-- in full while the player was the worse so far, and by half while the two were level.
select match_key, seat, sum(luck * (1 + error_side) / 2) as luck_beforehand
from turns
join chosen_matches using (match_key)
join so_far using (match_key, game, turn)
where kind = 'roll' and play <> 'unplayed' and not is_opening and luck is not null
group by match_key, seat;
