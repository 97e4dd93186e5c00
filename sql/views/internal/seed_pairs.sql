-- Each stored seed with every stored match that its row could mean. `match_state` changes whenever
-- anything does that a comparison reads.
create or replace view seed_pairs as
with file_names as (
    select match_key, lower(parse_filename(path)) as file_name
    from file_matches join stored_files using (path_key)
),
match_names as (
    select match_key, unnest([match_id, lower(site_match_id)]) as known_as from stored_matches
    union all
    select match_key, unnest([file_name, regexp_replace(file_name, '(\.\w+)?(\.gz)?$', '')])
    from file_names
),
states as (
    select match_key,
           md5(string_agg(concat_ws(' ', score_0, score_1, starter, ending, trail), ',' order by game))
               as match_state
    from stored_games
    group by match_key
)
select distinct path_key, match_name, seed_id, match_key, match_id, match_state
from stored_seeds
-- A spreadsheet drops the zeros in front of a number.
join match_names on ltrim(known_as, '0') = ltrim(lower(match_name), '0')
join stored_matches using (match_key)
join states using (match_key);
