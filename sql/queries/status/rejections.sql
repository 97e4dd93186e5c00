-- The first rejected files or, for NULL, all.
select path, line, message from files where status = 'rejected' order by path limit $most;
