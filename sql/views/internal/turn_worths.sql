-- One row per analysed turn of the chosen matches: what its roll, its play and its cube action did
-- to its player's chance to win the match, or in money play to their points. Errors are positive.
--
-- They are GNU Backgammon's values, but for a missed double. The engine charges that in full at
-- every turn, although the double is mostly still there a turn later. So it counts for what the
-- position had lost by then, apart from the two rolls and plays between, and at most in full.
--
-- A money game that paid less than its cube was played for no more than it paid. So no turn has a
-- larger stake than that, and a cube action from there on costs nothing.
create or replace view turn_worths as
with limits as (
    select match_key, game, points as most
    from stored_games join (select match_key, match_length from stored_matches) using (match_key)
    where match_length = 0 and winner is not null and points < final_cube
),
valued as (
    select match_key, game, turn, seat, kind, luck, move_error, win_chance,
           if(mwc_per_emg > most, most, mwc_per_emg) as mwc_per_emg,
           if(cube >= most, 0 * cube_error, cube_error) as cube_error,
           coalesce(luck, 0) - coalesce(move_error, 0) as gain,
           if(no_double is null, null, greatest(no_double, least(double_take, 1))) as equity
    from turns join chosen_matches using (match_key) left join limits using (match_key, game)
    where coalesce(luck, move_error, no_double) is not null
),
followed as (
    select *,
           if(kind = 'roll' and lead(turn, 2) over play = turn + 2
                  and lead(seat, 2) over play = seat,
              equity + gain - lead(gain) over play - lead(equity, 2) over play, null) as lost,
           max(if(win_chance is null, 0, turn)) over (partition by match_key, game) as last_play
    from valued
    window play as (partition by match_key, game order by turn)
)
select match_key, game, turn, seat, turn > last_play as is_after_last_play,
       luck * mwc_per_emg as dice,
       move_error * mwc_per_emg as checker,
       if(lost < cube_error, greatest(lost, 0), cube_error) * mwc_per_emg as cube
from followed;
