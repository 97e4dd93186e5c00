-- What these seats rolled, and the seats opposite them.
with sides as (
    select unnest($keys::varchar::integer[]) as match_key,
           unnest($seats::varchar::tinyint[]) as own_seat
)
select seat = own_seat as is_own, sum(columns(* exclude (match_key, seat, own_seat, is_repeat)))
from seat_dice join sides using (match_key)
where $repeats or not is_repeat
group by is_own;
