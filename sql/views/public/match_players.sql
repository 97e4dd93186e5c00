-- One row per player in a match. PR is at the depth `plies`; luck is in EMG, and luck_mwc a
-- fraction of the match (points in money play).
create or replace view match_players as
select match_id, seat, player, score, winner = seat as won, rolls, decisions, error_emg, pr, luck,
       luck_mwc, opening_luck, plies, rating
from stored_matches
join seated_players using (match_key)
join player_totals using (match_key, seat);
