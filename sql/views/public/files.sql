-- One row per file or member of a packed file seen.
create or replace view files as
select path, status, message, line, format, seen_at
from stored_files;
