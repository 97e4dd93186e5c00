-- One row per seat in a chosen match whose player is in the variable chosen_players, if it is set.
create or replace view chosen_seats as
select match_key, seat, player, score, is_shared
from seated_players semi join chosen_matches using (match_key)
where getvariable('chosen_players') is null
   or player in (select unnest(getvariable('chosen_players')::varchar[]));
