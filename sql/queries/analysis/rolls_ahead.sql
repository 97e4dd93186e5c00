-- The rolls that wait for the first pass, and those that will then be deepened to a depth.
select coalesce(sum(rolls) filter (needs_engine and coalesce(failed_plies > 0, true)), 0),
       coalesce(sum(rolls) filter (coalesce(match_analysis.plies, 0) < $plies
                                   and coalesce(failed_plies > $plies, true)), 0)
from match_analysis join stored_games using (match_key);
