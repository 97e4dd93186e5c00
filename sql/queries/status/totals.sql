-- The size of the archive.
select count(*) as matches,
       count(*) filter (ending = 'unfinished') as unfinished,
       count(*) filter (started_at is null) as undated,
       coalesce(sum(games), 0) as games,
       coalesce(sum(rolls), 0) as rolls,
       min(started_at) as first_match,
       max(started_at) as last_match,
       count(*) filter (analysis = 'analysed') as analysed,
       count(*) filter (analysis = 'waiting') as waiting,
       count(*) filter (analysis = 'failed') as failed,
       (select coalesce(sum(rolls), 0) from lost_boards) as rolls_without_board,
       (select count(*) from stored_matches where is_simulated) as simulated,
       (select count(*) from removed_matches) as removed,
       (select count(*) from left_out_matches) as parts_left_out,
       (select count(*) > 0 from pending_rewrites) as is_forgetting,
       (select count(*) from scanned_files
        where parser_version <> $parser_version and size >= 0
          and source_key in (select source_key from stored_files
                             where status in ('ingested', 'duplicate'))) as outdated_files,
       (select count(distinct player) from seated_players) as players,
       (select count(*) from result_rows) as result_rows,
       (select count(distinct match_key) from stored_warnings) as matches_with_warnings
from matches;
