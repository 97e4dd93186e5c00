-- One row per seat in a match that has a turn: decisions, errors and luck, as GNU Backgammon adds
-- them up. An unplayed last roll has no part in them.
select match_key, seat,
       count(*) filter (is_played) as rolls,
       count(move_error) + count(cube_error) as decisions,
       coalesce(sum(move_error), 0) + coalesce(sum(cube_error), 0) as error_emg,
       sum((coalesce(move_error, 0) + coalesce(cube_error, 0)) * mwc_per_emg) as error_mwc,
       count(*) filter (is_played and luck is null) as rolls_without_luck,
       sum(luck) filter (is_played) as luck,
       sum(luck * mwc_per_emg) filter (is_played) as luck_mwc,
       sum(luck) filter (is_played and is_opening) as opening_luck
from (
    select match_key, seat, is_opening, move_error, cube_error, luck, mwc_per_emg,
           kind = 'roll' and play <> 'unplayed' as is_played
    from turns join chosen_matches using (match_key)
)
group by match_key, seat;
