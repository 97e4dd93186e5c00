-- One row per seat in each game of the chosen matches: the sums of turn_worths, and what the seat
-- gave up by resigning. A roll that was seen and not played counts as dice.
create or replace view game_worths as
with sums as (
    select match_key, game, seat,
           sum(dice) filter (is_own) as dice,
           sum(checker) filter (is_own) as checker,
           sum(cube) filter (is_own) as cube,
           sum((coalesce(dice, 0) - coalesce(checker, 0) - coalesce(cube, 0)) * if(is_own, 1, -1))
               filter (is_after_last_play) as since_last_play
    from (
        select t.* replace (both_seats.seat as seat), t.seat = both_seats.seat as is_own
        from turn_worths as t cross join (values (0), (1)) as both_seats(seat)
    )
    group by match_key, game, seat
)
select match_key, game, seat, standing_before, standing_after,
       coalesce(sums.dice, 0) as dice, coalesce(checker, 0) as checker, coalesce(cube, 0) as cube,
       if(seat <> winner and standing_resigned is not null,
          greatest((standing_resigned - standing_after) * (1 - 2 * seat)
                   + coalesce(since_last_play, 0), 0),
          0) as resignation
from stored_games
join chosen_matches using (match_key)
cross join (values (0), (1)) as both_seats(seat)
left join sums using (match_key, game, seat);
