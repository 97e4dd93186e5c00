-- How often each file status, depth, engine, match equity table and warning occurs.
select subject, name, count(*)
from (
    select 'files' as subject, status as name from stored_files
    union all select 'plies', plies::varchar from match_analysis
    union all select 'engines', engine from stored_games
    union all select 'tables', met from stored_matches
    union all select 'warnings', code from stored_warnings
)
where name is not null
group by subject, name
order by subject, name;
