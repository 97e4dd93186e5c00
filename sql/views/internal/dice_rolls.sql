-- One row per written or hidden roll, with the chances that it had and what came of them.
-- Ways are out of 36. Success depends on the dice shown, never on the play chosen.
create or replace view dice_rolls as
with repeats as (
    select match_key, game, is_repeat from stored_games where is_repeat
),
chances as (
    select *,
           ways_to_enter(on_bar, closed_points) as entry_ways,
           ways_to_hit(on_bar, shot_dice) as shot_ways,
           ways_of_rolls(lucky_rolls) as ways_to_be_lucky
    from turns
    where kind = 'roll' or kind = 'hidden'
)
select match_key, game, turn, seat, is_opening, phase, on_bar, cube_side, previous_roll,
       opening_roll, after_opponent_double, after_own_double, luck, luck_min, luck_max, mwc_per_emg,
       pips, opponent_pips, cube, closed_points, shot_dice,
       is_repeat is not null as is_repeat,
       high_die is null as is_hidden,
       10 * high_die + low_die as roll,
       high_die = low_die as is_double,
       case when high_die = low_die then 4 * high_die else high_die + low_die end::integer
           as roll_pips,
       sign(lead) as score_side,
       case when phase > 0 then sign(opponent_pips - pips) end as race_side,
       entry_ways,
       if(entry_ways is null, null, shows(high_die, low_die, ~closed_points)) as entered,
       shot_ways,
       if(shot_ways is null, null, shows(high_die, low_die, shot_dice)) as hit,
       case when ways_to_be_lucky between 1 and 35 then ways_to_be_lucky end as lucky_ways,
       case when ways_to_be_lucky between 1 and 35 then is_among(roll, lucky_rolls) end as is_lucky
from chances left join repeats using (match_key, game);
