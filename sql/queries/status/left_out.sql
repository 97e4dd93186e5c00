-- The first matches that readable files had to leave out or, for NULL, all.
select path, left_out_matches.line, left_out_matches.message
from left_out_matches join stored_files using (path_key)
order by all
limit $most;
