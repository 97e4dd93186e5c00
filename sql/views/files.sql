-- One row per file or archive member seen.
create or replace view files as
select path, status, message, line, format, seen_at
from stored_files;
