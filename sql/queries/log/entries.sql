-- One row per chosen match that belongs in the log: its rolls, a letter each, with / between games. The opening is not in
-- `dice`, so it comes from the trail.
with lettered as (
    select match_key, game,
           if(rolls > strlen(dice), regexp_extract(trail, '^(?:[XYZ]..)*(.)', 1), '') || dice as dice
    from stored_games semi join chosen_matches using (match_key)
)
select match_key, started_at::date, string_agg(dice, '/' order by game)
from lettered join stored_matches using (match_key) anti join simulated_among_real using (match_key)
group by match_key, started_at;
