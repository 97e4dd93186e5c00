-- The keys of the matches that repeat a run of an earlier match.
select distinct match_key
from (from audit_copies qualify match_order > min(match_order) over (partition by run));
