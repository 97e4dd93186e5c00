-- One row per match whose key is in the variable chosen_matches, or per match without it.
create or replace view chosen_matches as
select unnest(getvariable('chosen_matches')::integer[]) as match_key
union all
select match_key from stored_matches where getvariable('chosen_matches') is null;
