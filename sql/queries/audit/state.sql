-- What changes whenever the archive does.
select mark from archive_state;
