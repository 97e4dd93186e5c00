-- The search's sums in one context and for one of its selections, by day.
select day, is_hidden,
       coalesce(sum(columns(* exclude (day, block, context, selection, is_hidden))), 0)
from day_search
where is_covered(day) and context = $context and selection = $selection
group by day, is_hidden;
