-- How many matches the audit leaves out because they started before its first day.
select count(*) from stored_matches where started_at::date < $start;
