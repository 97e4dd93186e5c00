-- One row per turn of a chosen match, with how this player stood before it. `error_side` is 1 if
-- their error rate over the match's earlier turns is the higher, and -1 if it is the lower.
-- `chance_side` is 1 if their chance to win the game was under a half after its latest earlier
-- analysed play, and -1 if it was over. Otherwise each is 0.
create or replace view so_far as
with decided as (
    select match_key, game, turn, seat,
           coalesce(move_error, 0) + coalesce(cube_error, 0) as error,
           (move_error is not null)::bigint + (cube_error is not null)::bigint as decisions,
           -- The game's number, negative if seat 0 is winning it.
           game * sign(0.5 - win_chance) * (1 - 2 * seat) as losing_game
    from turns join chosen_matches using (match_key)
),
running as (
    select match_key, game, turn, seat,
           sum(error * (1 - seat)) over earlier as error_0,
           sum(error * seat) over earlier as error_1,
           -- Each running sum is slow, so this one holds both counts: seat 1's from bit 26 up.
           (sum((decisions << (26 * seat))::double) over earlier)::bigint as counts,
           last_value(losing_game ignore nulls) over earlier as losing_game
    from decided
    window earlier as (
        partition by match_key order by game, turn
        rows between unbounded preceding and 1 preceding
    )
),
compared as (
    select *, error_0 / greatest(counts % (1 << 26), 1) - error_1 / greatest(counts >> 26, 1) as gap
    from running
)
select match_key, game, turn,
       coalesce(sign(round(gap, 9)) * (1 - 2 * seat), 0)::tinyint as error_side,
       if(abs(losing_game) = game, sign(losing_game) * (1 - 2 * seat), 0)::tinyint as chance_side
from compared;
