-- One row per player in a match. PR is at the depth `plies`; luck is in EMG, and the columns that
-- end in _mwc are fractions of the match (points in money play).
create or replace view match_players as
select match_id, seat, player, score, winner = seat as won, rolls, decisions, error_emg, pr, luck,
       luck_mwc, opening_luck, plies, rating, result_mwc, net_luck_mwc, skill_mwc, rest_mwc
from stored_matches
join seated_players using (match_key)
join player_totals using (match_key, seat)
join luck_and_skill using (match_key, seat);
