-- One row per seat in a match: where it began, and the sums of game_worths. Read them through
-- match_stories, which leaves out the matches that are not wholly analysed.
select match_key, seat::tinyint as seat, arg_min(standing_before, game) as seat_0_start,
       sum(dice) as dice, sum(checker) as checker, sum(cube) as cube,
       sum(resignation) as resignations
from game_worths
group by match_key, seat;
