-- One row per game, with how it ended.
create or replace view games as
select match_id, game, is_crawford, g.ending, winners.player as winner, points, final_cube, rolls,
       is_repeat
from stored_games as g
join stored_matches using (match_key)
left join seated_players as winners on winners.match_key = g.match_key and winners.seat = g.winner;
