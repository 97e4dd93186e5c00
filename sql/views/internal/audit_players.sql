-- One row per player who gets a test, numbered in order of first appearance.
create or replace view audit_players as
select player, row_number() over (order by min(2 * match_order + seat))::integer as player_number
from audit_matches join seated_players using (match_key)
where not is_shared
group by player;
