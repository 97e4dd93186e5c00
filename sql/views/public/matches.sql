-- One row per match or money session.
create or replace view matches as
with sizes as (
    select match_key, count(*) as games, sum(rolls)::bigint as rolls
    from stored_games
    group by match_key
)
select match_id, match_length, started_at, ending, games, rolls, analysis, plies, engine, met,
       format, site_match_id, is_simulated
from stored_matches
join sizes using (match_key)
join match_analysis using (match_key);
