-- Those of these files that are in the archive, and hold no match.
select path_key
from stored_files anti join removed_files using (path_key) anti join file_matches using (path_key)
where path_key in (select unnest($keys::varchar[]));
