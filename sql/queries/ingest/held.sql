-- The digests of the matches that each file or member of the `incoming` sources has held.
select path_key, list(digest)
from stored_files join file_matches using (path_key)
where source_key in (select source_key from incoming)
group by path_key;
