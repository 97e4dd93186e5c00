-- The names at these $seats, which are as erased_seats.sql gives them.
select distinct name
from seats join stand_in_ids using (match_key)
where list_contains($seats::varchar[], stand_in || '/' || seat);
