-- One row per roll written in the log, an unplayed last roll included. Luck is in EMG.
create or replace view rolls as
select match_id, game, turn, player, high_die, low_die, is_opening, luck,
       luck * mwc_per_emg as luck_mwc, play, steps, move_error, win_chance, cube, pips,
       opponent_pips, on_bar,
       case phase when 0 then 'contact' when 1 then 'race' when 2 then 'bear-off' end as phase,
       if(seat = 0, score_0, score_1) as score,
       if(seat = 0, score_1, score_0) as opponent_score,
       ways_to_enter(on_bar, closed_points) / 36::double as entry_chance,
       if(entry_chance is null, null, shows(high_die, low_die, ~closed_points)) as entered,
       ways_to_hit(on_bar, shot_dice) / 36::double as shot_chance,
       if(shot_chance is null, null, shows(high_die, low_die, shot_dice)) as rolled_shot
from turns
join stored_matches using (match_key)
join stored_games using (match_key, game)
join seated_players using (match_key, seat)
where kind = 'roll';
