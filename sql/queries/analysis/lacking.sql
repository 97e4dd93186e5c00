-- The matches to analyse at a depth, newest first, since those are the ones that people ask about.
-- At 0-ply, those that have PR and luck and lack only what the audit adds come after the others.
select match_key, not (has_errors and has_luck) as lacks_pr_or_luck
from match_analysis join stored_matches using (match_key)
where case when $plies = 0 then needs_engine else plies < $plies end
  and coalesce(failed_plies > $plies, true)
order by lacks_pr_or_luck desc, started_at desc nulls last, match_key desc;
