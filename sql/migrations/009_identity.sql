-- One row for each transaction that has written, with a random mark. The first is the archive's
-- identity. Step 0 is of an archive that an earlier release began: it is taken from the first thing
-- stored, so that a backup of that time is known as the same archive.
create table archive_history as
select 0 as step, digest as mark
from (
    select digest, 0 as rank, rowid as arrival from file_matches
    union all select digest, 1, rowid from table_rows
)
order by rank, arrival
limit 1;

insert into archive_history select 1, uuid() from archive_history;

-- The ids that were made from an erased name which their match no longer had.
create table erased_ids (
    match_id varchar not null
);
