-- Note the `incoming` files as removed, each with the number of its rows of results or of seeds.
insert into removed_files
with listed as (
    select path_key from file_results join table_rows using (digest)
    union all select path_key from stored_seeds
)
select path_key, count(listed.path_key), $reason, $now
from incoming left join listed using (path_key)
group by path_key;
