-- One row per match in the luck ledger: each seat's luck in EMG without opening rolls.
-- Money play is left out, and so is a match in which any roll lacks its luck.
create or replace view ledger_matches as
with totals as (
    select match_key,
           sum(if(seat = 0, luck, 0)) as luck_0,
           sum(if(seat = 1, luck, 0)) as luck_1
    from seat_dice
    where not is_repeat and rolls > 0
    group by match_key
    having sum(luck_rolls) = sum(rolls)
)
select match_key, match_id, fingerprint, started_at, match_length, winner, luck_0, luck_1
from totals join stored_matches using (match_key)
where match_length > 0;
