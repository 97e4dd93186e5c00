-- One row per roll written in the log, an unplayed last roll included. Luck is in EMG.
create or replace view rolls as
select match_id, game, turn, player, high_die, low_die, is_opening, luck,
       luck * mwc_per_emg as luck_mwc, play, steps, move_error, win_chance, cube, pips,
       opponent_pips, on_bar,
       case phase when 0 then 'contact' when 1 then 'race' when 2 then 'bear-off' end as phase
from turns
join stored_matches using (match_key)
join seated_players using (match_key, seat)
where kind = 'roll';
