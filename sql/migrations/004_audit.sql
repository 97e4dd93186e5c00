-- A game without has_lucky_rolls waits for the engine to give turns.lucky_rolls.
alter table stored_games add column has_lucky_rolls boolean default true;

update stored_games set has_lucky_rolls = false
where (match_key, game) in (
    select (match_key, game)
    from turns
    semi join (select match_key, game, turn + 1 as turn from turns where kind = 'take') as takes
    using (match_key, game, turn)
    where kind in ('roll', 'hidden') and phase is not null and not is_opening
);

-- The matches that share, or once shared, a sample of dice_samples with another place.
create table replay_suspects (
    match_key integer not null
);

-- One row, whose mark is new after every transaction that writes.
create table archive_state as select uuid()::varchar as mark;

drop view if exists audit_players;
drop view if exists audit_seats;
