-- One row per match that the audit covers, in an order that ingestion does not affect.
-- Months count from the year 0. `is_earlier` marks what the previous period's audit covered.
-- A match that is set aside keeps its place in the order, but its rolls are not counted.
create or replace view audit_matches as
select match_key, match_id, started_at,
       row_number() over (order by started_at nulls first, fingerprint, match_id) as match_order,
       (12 * year(started_at) + month(started_at) - 1)::integer as month,
       in_audit(started_at, getvariable('audit_previous_until')) as is_earlier,
       match_key in (select unnest(getvariable('audit_set_aside')::integer[])) as is_set_aside,
       case when has_luck and has_luck_range then 'analysed'
            when failed_plies is not null then 'failed'
            when has_luck then 'analysed'
            else 'waiting' end as luck_state
from stored_matches left join match_analysis using (match_key)
where coalesce(started_at >= getvariable('audit_start')::timestamp, true)
  and in_audit(started_at, getvariable('audit_until'));
