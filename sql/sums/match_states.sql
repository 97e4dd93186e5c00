-- One row per match: its place in the sums by day, and what the engine still owes it. A match on
-- which the engine has failed waits for nothing, and the tests that need the values leave it out.
with analysed as (
    select match_key, has_errors, has_luck, has_luck_range, has_lucky_rolls,
           failed_plies is not null as has_failure
    from match_analysis join chosen_matches using (match_key)
    -- The range spares grouping the games of the whole archive.
    where match_key between coalesce(list_min(getvariable('chosen_matches')::integer[]), 0)
                        and coalesce(list_max(getvariable('chosen_matches')::integer[]), 2147483647)
)
select match_key, day, block_of(match_key) as block, has_failure,
       has_failure and not (has_luck and has_luck_range) as luck_failed,
       not (has_failure or has_luck) as waits_for_luck,
       not (has_failure or has_errors) as waits_for_errors,
       not (has_failure or has_lucky_rolls) as waits_for_lucky_rolls
from analysed join match_days using (match_key);
