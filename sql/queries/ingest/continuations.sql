-- Each match that stops after a game, with the one that starts from there: the same players, length
-- and score, on that day or the next. The nearest in time is taken, and of two as near, neither.
-- The removed pieces are `incoming`.
with removed as (
    select match_key::integer as match_key, match_length::smallint as match_length,
           started_at::timestamp as started_at, has_time::boolean as has_time,
           site_match_id::varchar as site_match_id, is_late::boolean as is_late,
           list((name::varchar, score::integer) order by name) as standing
    from incoming
    where match_key is not null
    group by all
),
late as materialized (
    select match_key, match_length, started_at, has_time, site_match_id,
           list((name, case seat when 0 then score_0 else score_1 end) order by name) as standing
    from stored_games
    join stored_matches using (match_key)
    join seats using (match_key)
    where game = 1 and score_0 + score_1 > 0
    group by all
    having count(distinct name) = 2
    union all select * exclude (is_late) from removed where is_late
),
stopped as materialized (
    select match_key, match_length, started_at, has_time, site_match_id,
           list((name, score) order by name) as standing
    from stored_matches
    join seats using (match_key)
    where ending <> 'finished' and name in (select unnest(standing)[1] from late)
    group by all
),
early as (
    from stopped
    where match_key in (
        select match_key from stored_games
        where match_key in (select match_key from stopped)
        group by match_key
        having arg_max(points, game) > 0
    )
    union all select * exclude (is_late) from removed where not is_late
),
pairs as (
    select early.match_key as early_key, late.match_key as late_key,
           coalesce(abs(epoch(late.started_at - early.started_at)), 0) as gap
    from early
    join late using (match_length, standing)
    where early.match_key <> late.match_key
      and coalesce(early.site_match_id = late.site_match_id, true)
      and case when early.started_at is null or late.started_at is null
                   then early.started_at is not distinct from late.started_at
               when early.has_time and late.has_time
                   then epoch(late.started_at - early.started_at) between 0 and 86400
               else late.started_at::date - early.started_at::date between 0 and 1 end
)
select early_key, late_key
from pairs
qualify count(*) over (partition by early_key order by gap) = 1
    and count(*) over (partition by late_key order by gap) = 1;
