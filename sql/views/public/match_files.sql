-- One row per match and file that holds it.
create or replace view match_files as
select distinct match_id, path
from stored_matches
join file_matches using (match_key)
join stored_files using (path_key);
