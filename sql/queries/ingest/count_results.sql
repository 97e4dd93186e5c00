-- Choose the rows of results that count. A row that stands in several tables counts in the largest,
-- and in another only if the two have so little in common that the likeness may be chance.
delete from result_rows;

insert into result_rows by name
with numbered as (
    select *,
           (match_length, low_pr, high_pr, low_pr_luck, high_pr_luck, winner_had_lower_pr,
            winner_had_better_luck) as cells,
           row_number() over (partition by digest, cells order by row_number) as nth,
           count(*) over (partition by digest) as size
    from table_rows
    where digest not in (select digest from file_results join removed_files using (path_key))
),
placed as (
    select *, first(digest) over (partition by cells, nth order by size desc, digest) as largest
    from numbered
),
copied as (
    select digest, largest
    from placed
    where digest <> largest
    group by digest, largest
    having 2 * count(*) > any_value(size) or count(distinct cells) >= 3
)
select * exclude (cells, nth, size, largest)
from placed anti join copied using (digest, largest)
order by digest, row_number;
