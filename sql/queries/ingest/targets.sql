-- What each of the `incoming` ids and paths names: matches, stored or removed, and files without any.
with named_files as (
    select target, f.path_key, path, status
    from incoming join stored_files f on incoming.path_key = f.path_key
    union
    select target, f.path_key, path, status
    from incoming join stored_files f on starts_with(path, folder::varchar)
),
all_matches as (
    select match_key, match_id, started_at from stored_matches
    union all select match_key, match_id, null from removed_matches
),
chosen as (
    select target, match_key, false as is_by_path
    from incoming join all_matches on incoming.match_id::varchar = all_matches.match_id
    union
    select target, match_key, true from named_files join file_matches using (path_key)
),
names as (
    select match_key, list(name order by seat) as players
    from seats semi join chosen using (match_key)
    group by match_key
    union all select match_key, players from removed_matches
),
elsewhere as (
    select match_key
    from file_matches semi join stored_files using (path_key) anti join named_files using (path_key)
)
select target, match_key < 0 as is_removed, match_key, match_id as name, players, started_at,
       is_by_path and match_key in (from elsewhere) as is_elsewhere, null as path_key
from chosen join all_matches using (match_key) join names using (match_key)
union all
select target, path_key in (select path_key from removed_files), null, path, null, null, false,
       path_key
from named_files
where status = 'rejected' or path_key in (
    select path_key from file_results
    union all select path_key from stored_seeds
    union all select path_key from removed_files
)
order by started_at, name, is_elsewhere;
