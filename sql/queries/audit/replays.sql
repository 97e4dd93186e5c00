-- One row per run of 20 rolls that starts a repeat, with its first and last place. Copies
-- are counted, never paired: one reused seed would make millions of pairs.
select run, count(*) as copies, min(place) as first_place, max(place) as last_place,
       max(day) as last_day,
       count(*) filter (is_earlier) as earlier_copies,
       max(day) filter (is_earlier) as earlier_last_day
from audit_copies
group by run
having count(*) > 1;
