-- The matches that the audit covers, by day.
select day, count(*) as matches,
       count(*) filter (waits_for_luck) as waiting,
       count(*) filter (waits_for_errors) as without_errors,
       count(*) filter (waits_for_lucky_rolls) as without_lucky_rolls,
       count(*) filter (luck_failed) as failed,
       count(*) filter (match_key in (select match_key from stored_warnings where code = 'stock_roll'))
           as with_stock_rolls
from match_states
where is_covered(day)
group by day
order by day;
