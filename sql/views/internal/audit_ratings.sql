-- One row per seat whose rating is known from before the match. A file's own rating may
-- already hold the result, so by default it serves only for matches that start a day or more later.
-- And an export may carry in every file the rating of its own day, which holds all their results.
-- So a rating serves only once it has moved, and then the old one: the new may be such an export's.
create or replace view audit_ratings as
with dated as (
    select match_key, seat, player, rating, started_at
    from seated_players join stored_matches using (match_key)
    where not is_shared and started_at is not null
      and coalesce(getvariable('audit_ratings'), 'earlier') = 'earlier'
      and exists (from seats where rating is not null)
),
history as (
    select player, started_at + interval 1 day as known_at,
           nullif(lag(max(rating)) over (partition by player order by started_at), max(rating))
               as rating
    from dated
    where rating is not null
    group by player, started_at
)
select match_key, seat, history.rating
from dated asof join history on dated.player = history.player and started_at >= known_at
where history.rating is not null
union all
select match_key, seat, rating
from seats
where rating is not null and getvariable('audit_ratings') = 'before';
