-- The files that were passed over. Their names are for the admin, and never for the report.
select path, line, message from files where status = 'skipped' order by path;
