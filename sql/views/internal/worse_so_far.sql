-- One row per turn of a chosen match. `side` is 1 if this player's error rate over the match's
-- earlier turns is the higher, -1 if it is the lower, and 0 for a tie.
create or replace view worse_so_far as
with decided as (
    select match_key, game, turn, seat,
           coalesce(move_error, 0) + coalesce(cube_error, 0) as error,
           (move_error is not null)::integer + (cube_error is not null)::integer as decisions
    from turns join chosen_matches using (match_key)
),
rates as (
    select match_key, game, turn, seat,
           sum(error * (1 - seat)) over earlier
               / greatest(sum(decisions * (1 - seat)) over earlier, 1) as rate_0,
           sum(error * seat) over earlier / greatest(sum(decisions * seat) over earlier, 1) as rate_1
    from decided
    window earlier as (
        partition by match_key order by game, turn
        rows between unbounded preceding and 1 preceding
    )
)
select match_key, game, turn,
       coalesce(sign(round(rate_0 - rate_1, 9)) * (1 - 2 * seat), 0)::tinyint as side
from rates;
