-- What was taken out, by reason.
select reason, sum(matches)::bigint as matches, sum(table_rows)::bigint as table_rows
from (
    select reason, 1 as matches, 0 as table_rows from removed_matches
    union all
    select reason, 0, table_rows from removed_files where table_rows > 0
)
group by reason
order by matches desc, reason;
