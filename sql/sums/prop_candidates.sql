-- For each match and each kind of action, the arguable decision on which most was at stake: one
-- where the player and the engine differ by a modest margin. `at_stake` is in points: the cube for
-- money, and at a score the share of the match that a single game decides, times the length.
with decisions as (
    select match_key, game, turn, mwc_per_emg,
           case kind when 'roll' then 'no double' when 'drop' then 'pass' else kind end as action,
           cube_error as error
    from turns join chosen_matches using (match_key)
    where cube_error > 0 and pips is not null
    union all
    -- Nobody argues over a play in a race, or in a game that is all but decided.
    select match_key, game, turn, mwc_per_emg, 'play', move_error
    from turns join chosen_matches using (match_key)
    where move_error > 0 and play = 'legal' and phase = 0 and win_chance between 0.2 and 0.8
)
select match_key, action, game, turn, error,
       round(mwc_per_emg * greatest(2 * match_length, 1), 6) as at_stake
from decisions
join stored_games using (match_key, game)
join stored_matches using (match_key)
where error between 0.04 and 0.16
  and case
      when match_length = 1 then action = 'play'
      when match_length = 0 then has_cube
      -- After the Crawford game the trailer's double is automatic.
      else has_cube and crawford_rule
           and (action = 'play' or match_length - greatest(score_0, score_1) > 1)
  end
qualify row_number() over (
    partition by match_key, action order by at_stake desc, error desc, game, turn
) = 1;
