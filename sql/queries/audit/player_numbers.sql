-- Each tested player by number.
select player_number, player from audit_players;
