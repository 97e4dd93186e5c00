-- For each seat of a match, the rolls of both players that its log is known to lack.
select day, seat, coalesce(number, 0) as number, sum(if(code = 'missing_row', 2, 1))::double as rolls
from stored_warnings join covered_seats using (match_key)
where code in ('unknown_roll', 'missing_turn', 'missing_row')
group by all;
