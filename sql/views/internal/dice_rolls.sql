-- One row per written or hidden roll, with the chances that it had and what came of them.
-- Ways are out of 36. Success depends on the dice shown, never on the play chosen.
create or replace view dice_rolls as
with repeats as (
    select match_key, game, is_repeat from stored_games where is_repeat
),
chances as (
    select *,
           (1::tinyint << (high_die - 1)) | (1::tinyint << (low_die - 1)) as faces,
           case when on_bar and closed_points between 1 and 62
                then bit_count(closed_points) end as closed,
           case when not on_bar and shot_dice > 0 then bit_count(shot_dice) end as distances
    from turns
    where kind = 'roll' or kind = 'hidden'
)
select match_key, game, turn, seat, is_opening, phase, on_bar, cube_side, previous_roll,
       opening_roll, after_opponent_double, after_own_double, luck, luck_min, luck_max, mwc_per_emg,
       is_repeat is not null as is_repeat,
       high_die is null as is_hidden,
       10 * high_die + low_die as roll,
       high_die = low_die as is_double,
       case when high_die = low_die then 4 * high_die else high_die + low_die end::integer
           as roll_pips,
       sign(lead) as score_side,
       case when phase > 0 then sign(opponent_pips - pips) end as race_side,
       36 - closed * closed as entry_ways,
       case when closed is not null then faces & closed_points <> faces end as entered,
       36 - (6 - distances) * (6 - distances) as shot_ways,
       case when distances is not null then faces & shot_dice <> 0 end as hit
from chances left join repeats using (match_key, game);
