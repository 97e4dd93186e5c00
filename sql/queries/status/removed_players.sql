-- The names in the removed matches.
select distinct unnest(players) from removed_matches;
