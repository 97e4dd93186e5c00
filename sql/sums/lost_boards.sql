-- One row per match that has rolls on an unknown board.
select match_key, count(*) as rolls
from turns join chosen_matches using (match_key)
where phase is null and kind = 'roll'
group by match_key;
