-- Everyone who has played.
select distinct player from seated_players;
