-- One row per seat in a wholly analysed match: why it ended as it did, in the chance to win the
-- match, or in points for money play.
--
--     start + dice + checker + cube + resignations + rest = result
--
-- `start` is the chance at the score where the log begins. Each part is both players' together, as
-- this seat gained by it; the own_ and other_ columns are what each gave up. `result` is 1 or 0,
-- or the lead in money play, and like `rest` it is NULL for an unfinished match.
create or replace view match_stories as
select match_key, own.seat,
       if(own.seat = 0, own.seat_0_start, (match_length > 0)::integer - own.seat_0_start) as start,
       own.dice - other.dice as dice,
       other.checker - own.checker as checker,
       other.cube - own.cube as cube,
       other.resignations - own.resignations as resignations,
       case ending when 'finished' then (winner = own.seat)::double
                   when 'session' then own_seat.score - other_seat.score end as result,
       result - start - (own.dice - other.dice) - (other.checker - own.checker)
           - (other.cube - own.cube) - (other.resignations - own.resignations) as rest,
       own.checker as own_checker, own.cube as own_cube, own.resignations as own_resignations,
       other.checker as other_checker, other.cube as other_cube,
       other.resignations as other_resignations
from seat_worths as own
join seat_worths as other using (match_key)
join seats as own_seat using (match_key)
join seats as other_seat using (match_key)
join stored_matches using (match_key)
join match_analysis using (match_key)
where other.seat <> own.seat and own_seat.seat = own.seat and other_seat.seat = other.seat
      and analysis = 'analysed';
