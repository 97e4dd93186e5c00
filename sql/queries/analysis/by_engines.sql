-- The matches with games analysed by any of these engines, newest first, and those games' greatest depth.
with found as (
    select match_key, max(plies) as depth
    from stored_games
    where plies is not null and list_contains($engines::varchar[], engine)
    group by match_key
)
select match_key, depth
from found join stored_matches using (match_key)
where match_key not in (select match_key from analysis_failures)
order by started_at desc nulls last, match_key desc;
