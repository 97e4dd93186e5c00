-- The matches whose rows in the tables of sql/sums are still to be written.
create table stale_sums (
    match_key integer not null
);

-- Format 1 had these as views. They are now stored sums or named queries.
drop view if exists seat_dice;
drop view if exists streak_sums;
drop view if exists audit_site_sums;
drop view if exists audit_roll_counts;
drop view if exists audit_player_sums;
drop view if exists audit_repeated_runs;
drop view if exists audit_replays;

alter table stored_matches add column has_cube boolean default true;
alter table stored_matches add column is_simulated boolean default false;
