-- Whether a report that has pages for these $ids, and whose first match started at $first, can be
-- of this archive. Without pages there may be nothing to tell by.
select exists (from stand_in_ids where match_id in (select unnest(string_split($ids, ' '))))
    or exists (from stored_matches where started_at = $first::timestamp)
    or ($ids = '' and ($first::timestamp is null or exists (from removed_matches)));
