-- The largest key in study_rows, or that of the results rows.
select coalesce(max(match_key), -1) from stored_matches;
