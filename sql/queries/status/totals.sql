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
       (select count(*) from turns where phase is null and kind = 'roll')
           as rolls_without_board,
       (select count(distinct player) from seated_players) as players,
       (select count(*) from result_rows) as result_rows,
       (select count(distinct match_key) from stored_warnings) as matches_with_warnings
from matches;
