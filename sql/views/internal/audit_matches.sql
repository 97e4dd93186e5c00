-- One row per match that the audit covers, in an order that ingestion does not affect.
-- `is_earlier` marks what the previous period's audit covered.
create or replace view audit_matches as
select match_key, match_id, started_at,
       row_number() over (order by started_at nulls first, fingerprint, match_id) as match_order,
       in_audit(started_at, getvariable('audit_previous_until')) as is_earlier
from match_days
where is_covered(day);
