-- One row per seat in a match: decisions, errors and luck in EMG, as GNU Backgammon adds them up.
-- An unplayed last roll has no part in the totals. A total with a value missing is NULL.
create or replace view player_totals as
with known as (
    select match_key, seat, plies, coalesce(rolls, 0) as rolls, decisions, error_emg, error_mwc,
           luck, luck_mwc, opening_luck, rolls_without_luck = 0 and has_luck as knows_luck
    from seats
    join match_analysis using (match_key)
    left join seat_totals using (match_key, seat)
)
select match_key, seat, rolls, plies,
       case when plies is not null then coalesce(decisions, 0) end as decisions,
       case when plies is not null then coalesce(error_emg, 0) end as error_emg,
       case when plies is not null then coalesce(error_mwc, 0) end as error_mwc,
       case when plies is not null then pr(error_emg, decisions) end as pr,
       case when knows_luck then luck end as luck,
       case when knows_luck then luck_mwc end as luck_mwc,
       case when knows_luck and luck is not null then coalesce(opening_luck, 0) end as opening_luck
from known;
