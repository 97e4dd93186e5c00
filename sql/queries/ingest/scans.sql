-- Each file on disk as it was when last read, and what came of it.
with left_out as (
    select path_key, count(*) as parts from left_out_matches group by path_key
),
outcomes as (
    select source_key,
           count(*) filter (status = 'rejected') + coalesce(sum(parts), 0) as rejections,
           bool_or(status in ('rejected', 'skipped') or parts > 0) as is_refused,
           bool_or(list_contains($in_parts, format)) as is_part
    from stored_files left join left_out using (path_key)
    group by source_key
)
select source_key, size, mtime_ns, parser_version, encoding,
       coalesce(rejections, 0), coalesce(is_refused, false), coalesce(is_part, false)
from scanned_files left join outcomes using (source_key);
