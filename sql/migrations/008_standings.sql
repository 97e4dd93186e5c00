-- Seat 0's chance to win the match, or its lead in money play: see pipeline/store/standings.py,
-- which also fills these for the games already stored.
alter table stored_games add column standing_before double;
alter table stored_games add column standing_after double;  -- NULL without a result
alter table stored_games add column standing_resigned double;  -- after the last analysed play
