-- What was taken out, by reason.
select reason, sum(matches)::bigint as matches, sum(result_rows)::bigint as result_rows
from (
    select reason, 1 as matches, 0 as result_rows from removed_matches
    union all
    select reason, 0, 1 from removed_tables join table_rows using (digest)
)
group by reason
order by matches desc, reason;
