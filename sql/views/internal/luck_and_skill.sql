-- One row per seat in a match: result = luck + skill + rest, in match-winning chance, or in points
-- for money play. The result is ±1/2, and NULL unless the match is finished. The totals of both
-- sides come along, which spares a reader joining them again.
create or replace view luck_and_skill as
select match_key, own.seat,
       (winner = own.seat)::integer - 0.5::double as result_mwc,
       own.luck_mwc - other.luck_mwc as net_luck_mwc,
       other.error_mwc - own.error_mwc as skill_mwc,
       result_mwc - net_luck_mwc - skill_mwc as rest_mwc,
       own.plies as own_plies, own.pr as own_pr, own.luck as own_luck,
       own.opening_luck as own_opening_luck,
       other.pr as other_pr, other.luck as other_luck, other.opening_luck as other_opening_luck
from player_totals as own
join player_totals as other using (match_key)
join stored_matches using (match_key)
where other.seat <> own.seat;
