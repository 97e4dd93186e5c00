-- How many people have played.
select count(distinct player) from seated_players where not is_shared;
