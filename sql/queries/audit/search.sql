-- The search's sums by month, under the last day that each row covers. The previous audit's end
-- parts its month in two. Contexts and selections are numbered by their places in these lists.
with months as (
    select max(day) as day, context, selection, is_hidden,
           coalesce(sum(columns(* exclude (day, block, context, selection, is_hidden))), 0)
    from day_search
    where is_covered(day)
    group by day = 0, date_trunc('month', date '0001-01-01' + (day - 1)),
             day <= day_number(getvariable('audit_previous_until')), context, selection, is_hidden
)
select * replace (list_position($contexts, context) - 1 as context,
                  list_position($selections, selection) - 1 as selection)
from months;
